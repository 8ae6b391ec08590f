#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "detect/groups/encoding.hpp"
#include "detect/groups/membership.hpp"

namespace oddnote::detect {

using CodeChances = std::array<float, kCodeCount>;

/// What is commonplace in a collection: a second-order Markov chain over pitches, and the shares of steps and
/// rhythms. It starts from the priors of tonal music, and each label counts as one sequence, so that a group
/// scanned alone does not make its own tune look commonplace.
class Background {
 public:
  Background(Alphabet alphabet, std::span<const Encoding> encodings, const Membership& membership);

  /// The chances of each pitch after those of `before`.
  const CodeChances& next_pitch(std::span<const Codes> before) const { return chain_[context_of(before)]; }
  const CodeChances& shares(std::size_t channel) const { return shares_[channel]; }

  /// A made-up stranger, with the length and rhythms of `model`.
  Sequence decoy(const Sequence& model, Random& random) const;

 private:
  static std::size_t context_of(std::span<const Codes> before);

  Alphabet alphabet_;
  std::array<CodeChances, kChannels> shares_{};
  std::vector<CodeChances> chain_;
};

}  // namespace oddnote::detect
