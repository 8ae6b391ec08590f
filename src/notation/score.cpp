#include "notation/score.hpp"

#include <algorithm>

namespace oddnote::notation {

TempoMap::TempoMap(const Score& score) {
  for (const Tempo& tempo : score.tempos) {
    starts_.push_back(seconds(tempo.onset));
    tempos_.push_back(tempo);
  }
}

double TempoMap::seconds(double quarters) const {
  const auto next = std::ranges::upper_bound(tempos_.begin() + 1, tempos_.end(), quarters, {}, &Tempo::onset);
  const Tempo& tempo = next[-1];
  return starts_[next - tempos_.begin() - 1] + (quarters - tempo.onset) * tempo.seconds_per_quarter;
}

}  // namespace oddnote::notation
