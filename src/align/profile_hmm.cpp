#include "align/profile_hmm.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "align/corridor.hpp"

namespace oddnote::align {
namespace {

constexpr double kLogOfZero = -1e30;

// Pseudocounts of the moves from a match, an insert and a delete state to each of those kinds.
constexpr double kMovePrior[3][3] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}};

// Pseudocounts of a match state, shared out by the background.
constexpr double kEmissionPrior = 2;

// ln(e^a + e^b) from a table, to within 1e-5. Logarithms, unlike scaled probabilities, hold at any length.
class LogSum {
 public:
  LogSum() {
    for (std::size_t k = 0; k < kRange * kSteps; ++k) table_[k] = std::log1p(std::exp(-double(k) / kSteps));
  }

  double operator()(double a, double b) const {
    const double place = std::min(std::abs(a - b), double(kRange)) * kSteps;
    const int k = int(place);
    return std::max(a, b) + table_[k] + (place - k) * (table_[k + 1] - table_[k]);
  }

 private:
  static constexpr std::size_t kRange = 16;  // nats; a term that much smaller is dropped
  static constexpr std::size_t kSteps = 64;  // per nat
  std::array<double, kRange * kSteps + 2> table_{};
};

std::vector<bool> match_columns(const Alignment& alignment, std::size_t left_out) {
  std::vector<unsigned> filled(alignment.width());
  for (std::size_t row = 0; row < alignment.rows.size(); ++row) {
    if (row == left_out) continue;
    for (std::size_t k = 0; k < filled.size(); ++k) filled[k] += unsigned(alignment.rows[row][k] != kGap);
  }
  std::vector<bool> is_match(filled.size());
  for (std::size_t k = 0; k < filled.size(); ++k) is_match[k] = 2 * filled[k] >= alignment.rows.size() - 1;
  return is_match;
}

}  // namespace

ProfileHmm::ProfileHmm(const Alignment& alignment, std::size_t left_out) {
  assert(alignment.rows.size() > 1 && left_out < alignment.rows.size());
  const std::vector<bool> is_match = match_columns(alignment, left_out);
  moves_.resize(std::size_t(std::count(is_match.begin(), is_match.end(), true)) + 1);
  for (std::size_t row = 0; row < alignment.rows.size(); ++row) {
    if (row != left_out) count_row(alignment.rows[row], is_match);
  }
  estimate_moves();
  estimate_emissions(alignment, is_match, left_out);
}

void ProfileHmm::count_row(std::span<const Symbol> row, const std::vector<bool>& is_match) {
  std::size_t node = 0;
  State state = kMatch;
  for (std::size_t column = 0; column < row.size(); ++column) {
    const bool filled = row[column] != kGap;
    if (!filled && !is_match[column]) continue;
    const State next = !is_match[column] ? kInsert : filled ? kMatch : kDelete;
    ++moves_[node][state][next];
    node += std::size_t(next != kInsert);
    state = next;
  }
  ++moves_[node][state][kMatch];
}

void ProfileHmm::estimate_moves() {
  for (Moves& node : moves_) {
    for (const State from : {kMatch, kInsert, kDelete}) {
      auto& counts = node[from];
      for (const State to : {kMatch, kInsert, kDelete}) counts[to] += kMovePrior[from][to];
      if (&node == &moves_.back()) counts[kDelete] = 0;  // nothing is left to delete
      const double total = counts[kMatch] + counts[kInsert] + counts[kDelete];
      for (double& count : counts) count = count > 0 ? std::log(count / total) : kLogOfZero;
    }
  }
}

void ProfileHmm::estimate_emissions(const Alignment& alignment, const std::vector<bool>& is_match,
                                    std::size_t left_out) {
  std::unordered_map<Symbol, double> occurrences;
  double symbols = 0;
  unseen_odds_ = {0};
  for (std::size_t column = 0; column < is_match.size(); ++column) {
    const std::size_t node = unseen_odds_.size();
    double emitted = 0;
    for (std::size_t row = 0; row < alignment.rows.size(); ++row) {
      const Symbol symbol = alignment.rows[row][column];
      if (symbol == kGap) continue;
      ++occurrences[symbol];
      ++symbols;
      if (row == left_out || !is_match[column]) continue;
      auto& emissions = seen_[symbol];
      if (emissions.empty() || emissions.back().node != node) emissions.push_back({node});
      ++emissions.back().odds;
      ++emitted;
    }
    if (is_match[column]) unseen_odds_.push_back(std::log(kEmissionPrior / (emitted + kEmissionPrior)));
  }
  for (auto& [symbol, emissions] : seen_) {
    const double pseudocount = kEmissionPrior * occurrences[symbol] / symbols;
    for (auto& [node, odds] : emissions) odds = unseen_odds_[node] + std::log1p(odds / pseudocount);
  }
}

// Row i of the table holds, for each state of each node, the odds of being there with i symbols emitted.
template <class Sum>
double ProfileHmm::score(std::span<const Symbol> sequence, Sum sum) const {
  using Odds = std::array<double, 3>;
  static constexpr Odds kUnreached = {kLogOfZero, kLogOfZero, kLogOfZero};
  const auto arrive = [&](const Odds& odds, std::size_t node, State to) {
    const Moves& moves = moves_[node];
    const double emitting = sum(odds[kMatch] + moves[kMatch][to], odds[kInsert] + moves[kInsert][to]);
    return sum(emitting, odds[kDelete] + moves[kDelete][to]);
  };
  const std::size_t last_node = moves_.size() - 1;
  const std::vector<Reach> reaches = corridor({sequence.size(), last_node});
  std::vector<Odds> above(moves_.size(), kUnreached);
  std::vector<Odds> row = above;
  std::vector<double> emission(moves_.size());
  for (std::size_t i = 0; i <= sequence.size(); ++i) {
    std::swap(above, row);
    const auto [first, last] = reaches[i];
    std::copy(&unseen_odds_[first], &unseen_odds_[last] + 1, &emission[first]);
    if (const auto seen = i > 0 ? seen_.find(sequence[i - 1]) : seen_.end(); seen != seen_.end()) {
      for (const auto& [node, odds] : seen->second) emission[node] = odds;
    }
    if (first == 0) {
      row[0] = {i == 0 ? 0 : kLogOfZero, arrive(above[0], 0, kInsert), kLogOfZero};
    } else {
      row[first - 1] = kUnreached;
    }
    for (std::size_t node = std::max<std::size_t>(first, 1); node <= last; ++node) {
      row[node] = {emission[node] + arrive(above[node - 1], node - 1, kMatch),
                   arrive(above[node], node, kInsert), arrive(row[node - 1], node - 1, kDelete)};
    }
  }
  return arrive(row[last_node], last_node, kMatch);
}

double ProfileHmm::viterbi(std::span<const Symbol> sequence) const {
  return score(sequence, [](double a, double b) { return std::max(a, b); });
}

double ProfileHmm::forward(std::span<const Symbol> sequence) const {
  static const LogSum log_sum;
  return score(sequence, [](double a, double b) { return log_sum(a, b); });
}

}  // namespace oddnote::align
