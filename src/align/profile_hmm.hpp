#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <unordered_map>
#include <vector>

#include "align/alignment.hpp"

namespace oddnote::align {

/// A global profile hidden Markov model (Krogh et al. 1994): from a begin to an end state through a match, an
/// insert and a delete state for each column that at least half of the rows fill.
///
/// Scores are log-odds in nats: ln P(sequence | model) - ln P(sequence | background), where the background
/// draws each symbol by its frequency in the whole alignment. Insert states emit the background.
class ProfileHmm {
 public:
  /// Estimated from every row but `left_out`. There must be another.
  ProfileHmm(const Alignment& alignment, std::size_t left_out);

  /// Along the likeliest path.
  double viterbi(std::span<const Symbol> sequence) const;
  /// Summed over all paths. It is never below `viterbi`.
  double forward(std::span<const Symbol> sequence) const;

 private:
  enum State : unsigned char { kMatch, kInsert, kDelete };
  using Moves = std::array<std::array<double, 3>, 3>;  // from a state of one node to a state

  struct Emission {
    std::size_t node = 0;
    double odds = 0;  // its count, until the logarithms are taken
  };

  void count_row(std::span<const Symbol> row, const std::vector<bool>& is_match);
  void estimate_moves();
  void estimate_emissions(const Alignment& alignment, const std::vector<bool>& is_match,
                          std::size_t left_out);
  template <class Sum>
  double score(std::span<const Symbol> sequence, Sum sum) const;

  // Node 0's match state is the begin state, and the match state after the last node is the end.
  std::vector<Moves> moves_;
  std::vector<double> unseen_odds_;                         // per node, of a symbol that its column lacks
  std::unordered_map<Symbol, std::vector<Emission>> seen_;  // by ascending node
};

}  // namespace oddnote::align
