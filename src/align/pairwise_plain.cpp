// Gotoh's recurrence one cell at a time.
#include <algorithm>
#include <limits>

#include "align/pairwise.hpp"

namespace oddnote::align {

int score_pair(Symbols query, Symbols target, const Scoring& scoring) {
  constexpr int kUnreachable = std::numeric_limits<int>::min() / 2;
  const bool local = scoring.mode == Mode::local;
  const auto edge = [&](std::size_t length) { return local ? 0 : -scoring.gap(length); };
  std::vector<int> best(target.size() + 1);
  std::vector<int> above(best.size(), kUnreachable);  // the best that ends with a query symbol against a gap
  for (std::size_t j = 0; j < best.size(); ++j) best[j] = edge(j);
  int highest = 0;
  for (std::size_t i = 0; i < query.size(); ++i) {
    int diagonal = best[0];
    int left = kUnreachable;
    best[0] = edge(i + 1);
    for (std::size_t j = 1; j < best.size(); ++j) {
      above[j] = std::max(above[j] - scoring.gap_extend, best[j] - scoring.gap_open);
      left = std::max(left - scoring.gap_extend, best[j - 1] - scoring.gap_open);
      const int paired = diagonal + scoring.pair(query[i], target[j - 1]);
      diagonal = best[j];
      best[j] = std::max({paired, above[j], left, local ? 0 : kUnreachable});
      highest = std::max(highest, best[j]);
    }
  }
  return local ? highest : best.back();
}

}  // namespace oddnote::align
