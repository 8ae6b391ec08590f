#include "scan/jury.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_set>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace oddnote::scanning {
namespace {

constexpr std::size_t kJurySize = 1200;  // about as many as the detectors judge in a fifth of a second
constexpr std::size_t kFewestOfALabel = 30;
constexpr std::size_t kNearestItems = 10;  // more would crowd the sample with what resembles the upload

// Runs of three moves, which are the same in every key.
std::unordered_set<std::uint64_t> figures_of(const Sequence& sequence) {
  std::unordered_set<std::uint64_t> figures;
  std::uint64_t run = 0;
  for (std::size_t i = 1; i < sequence.symbols.size(); ++i) {
    const Symbol symbol = sequence.symbols[i];
    const Symbol move = sequence.alphabet == Alphabet::chords
                            ? symbol / 12 * 12 + (symbol + 24 - sequence.symbols[i - 1]) % 12
                            : symbol;
    run = (run << 21 | (static_cast<std::uint64_t>(move) & 0x1FFFFF)) & ~(std::uint64_t{1} << 63);
    figures.insert(run);
  }
  return figures;
}

// A rough distance from the upload to each member, good enough to say who should be heard.
std::vector<double> rough_distances(const Part& part, std::size_t members, std::size_t upload) {
  std::vector<double> distances(members);
  if (part.has_sequences()) {
    const auto own = figures_of(part.sequences[upload]);
    parallel_for(members, [&](std::size_t i) {
      const auto other = figures_of(part.sequences[i]);
      const auto shared =
          std::ranges::count_if(other, [&](std::uint64_t figure) { return own.contains(figure); });
      distances[i] = -static_cast<double>(shared) / static_cast<double>(own.size() + other.size() + 1);
    });
    return distances;
  }
  const Matrix& rows = part.features;
  std::vector<double> spreads(rows.columns, 1e-30);
  for (std::size_t i = 0; i < members; ++i) {
    for (std::size_t c = 0; c < rows.columns; ++c) spreads[c] += std::abs(rows(i, c) - rows(upload, c));
  }
  parallel_for(members, [&](std::size_t i) {
    for (std::size_t c = 0; c < rows.columns; ++c)
      distances[i] += std::abs(rows(i, c) - rows(upload, c)) / spreads[c];
  });
  return distances;
}

std::set<std::size_t> sample_members(const Part& part, std::size_t members, std::size_t upload,
                                     Random random) {
  const std::vector<double> distances = rough_distances(part, members, upload);
  std::vector<Claim> claims = part.claims;
  std::erase_if(claims, [&](const Claim& claim) { return claim.item >= members && claim.item != upload; });
  const auto distance = [&](const Claim& claim) { return claim.item == upload ? -2 : distances[claim.item]; };
  std::stable_sort(claims.begin(), claims.end(),
                   [&](const Claim& a, const Claim& b) { return distance(a) < distance(b); });

  std::vector<std::vector<std::size_t>> items_of(part.labels.size());
  std::vector<std::size_t> by_nearness;
  for (const Claim& claim : claims) {
    if (items_of[claim.label].empty()) by_nearness.push_back(claim.label);
    items_of[claim.label].push_back(claim.item);
  }
  std::vector<std::size_t> by_chance = by_nearness;
  random.shuffle(by_chance);

  // A third of the jury is near; the rest shows the detector what strangers and sound labels are like.
  std::set<std::size_t> jury, labels;
  const std::size_t quota = std::max(kFewestOfALabel, kJurySize / by_nearness.size());
  const auto seat = [&](const std::vector<std::size_t>& order, std::size_t until) {
    for (auto label = order.begin(); label != order.end() && jury.size() < until; ++label) {
      if (!labels.insert(*label).second) continue;
      for (const std::size_t i : random.sample(items_of[*label].size(), quota))
        jury.insert(items_of[*label][i]);
    }
  };
  seat(by_nearness, kJurySize / 3);
  seat(by_chance, kJurySize);
  for (std::size_t i = 0; i < std::min(kNearestItems, claims.size()); ++i) jury.insert(claims[i].item);
  return jury;
}

}  // namespace

Part jury_for(const Part& part, std::size_t members, std::size_t upload, std::uint64_t seed) {
  std::set<std::size_t> chosen = {upload};
  if (members > kJurySize) chosen.merge(sample_members(part, members, upload, Random(seed)));
  for (std::size_t i = 0; i < members && members <= kJurySize; ++i) chosen.insert(i);

  Part jury{.medium = part.medium,
            .features = Matrix(part.has_sequences() ? 0 : chosen.size(), part.features.columns)};
  std::map<std::size_t, std::size_t> places, cohorts, labels;
  for (const std::size_t item : chosen) {
    const std::size_t place = places[item] = jury.entries.size();
    jury.entries.push_back(part.entries[item]);
    if (part.has_sequences()) {
      jury.sequences.push_back(part.sequences[item]);
    } else {
      std::ranges::copy(part.features.row(item), jury.features.row(place).begin());
      jury.cohorts.push_back(cohorts.try_emplace(part.cohorts[item], place).first->second);
    }
  }
  for (const Claim& claim : part.claims) {
    if (!chosen.contains(claim.item)) continue;
    const auto [label, is_new] = labels.try_emplace(claim.label, jury.labels.size());
    if (is_new) jury.labels.push_back(part.labels[claim.label]);
    jury.claims.push_back({places[claim.item], label->second, claim.confirmed});
  }
  return jury;
}

}  // namespace oddnote::scanning
