#include "detect/repeats/clip_index.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

#include "detect/repeats/attack_alignment.hpp"
#include "oddnote/error.hpp"

namespace oddnote::detect {
namespace {

// Past this many landmarks (about 550 hours, in 330 MB) the index holds only every second, third or fourth of
// a long clip. Queries and alignments always use them all.
constexpr std::size_t kLandmarksIndexed = 32'000'000;
constexpr std::size_t kMostLandmarkStride = 4;
constexpr std::size_t kShortClipLandmarks = 96;
// A long query can spare some hits, so it leaves the least doubtful bit alone. There, and among many hits,
// one counts only if another lies within kHitNeighbourhood landmarks. Most chance hits end so.
constexpr std::size_t kLongQuery = 200;  // landmarks
constexpr std::size_t kManyHits = 512;
constexpr std::uint32_t kHitNeighbourhood = 96;
constexpr std::size_t kQueryBatch = 1024;  // landmarks, so that a long query takes little memory
constexpr int kAttackHitsPerProbe = 6;

Probe probe_of(std::uint64_t word, std::size_t number) {
  return {static_cast<std::uint32_t>(word), static_cast<std::uint32_t>(word >> Landmark::kKeyBits),
          static_cast<std::uint32_t>(number)};
}

/// The probes of a landmark with every choice of its doubtful bits, in the order of a Gray code.
void add_flipped_probes(const Landmark& landmark, std::size_t number, std::span<Probe> probes) {
  constexpr std::uint32_t kPlaceMask = (1U << Landmark::kPlaceBits) - 1;
  probes[0] = probe_of(landmark.word, number);
  for (std::size_t i = 1; i < probes.size(); ++i) {
    probes[i] = probes[i - 1];
    probes[i].key ^= 1U << (landmark.doubtful >> Landmark::kPlaceBits * std::countr_zero(i) & kPlaceMask);
  }
}

/// In order of the landmark found.
std::vector<ProbeHit> word_hits(const ProbeIndex& words, std::span<const Landmark> landmarks,
                                const ProbeIndex::Query& query) {
  const std::size_t flips = (1 << Landmark::kDoubtfulBits) / (landmarks.size() > kLongQuery ? 2 : 1);
  std::vector<ProbeHit> hits;
  std::vector<Probe> probes;
  for (std::size_t first = 0; first < landmarks.size(); first += kQueryBatch) {
    probes.resize(flips * std::min(kQueryBatch, landmarks.size() - first));
    for (std::size_t i = 0; i < probes.size() / flips; ++i)
      add_flipped_probes(landmarks[first + i], first + i, std::span(probes).subspan(flips * i, flips));
    const std::vector<ProbeHit> found = words.find(probes, query);
    hits.insert(hits.end(), found.begin(), found.end());
  }
  std::ranges::sort(hits, {}, [](ProbeHit hit) { return std::uint64_t{hit.found} << 32 | hit.asked; });
  return hits;
}

bool has_neighbour(std::span<const ProbeHit> hits, std::size_t i) {
  return (i > 0 && hits[i].found - hits[i - 1].found <= kHitNeighbourhood) ||
         (i + 1 < hits.size() && hits[i + 1].found - hits[i].found <= kHitNeighbourhood);
}

std::vector<std::size_t> longest_first(std::span<const Fingerprint* const> clips) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    if (clips[i] != nullptr && !clips[i]->levels.empty()) order.push_back(i);
  }
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return clips[i]->seconds; });
  return order;
}

}  // namespace

ClipIndex::ClipIndex(std::span<const Fingerprint* const> clips, const MatchLimits& limits) : limits_(limits) {
  std::vector<std::uint32_t> ranks(clips.size(), UINT32_MAX), firsts{0};
  std::vector<Clip> ranked;
  std::vector<std::span<const Landmark>> landmarks;
  std::vector<std::span<const std::uint8_t>> levels;
  for (const std::size_t number : longest_first(clips)) {
    const Fingerprint& clip = *clips[number];
    if (clip.landmarks.size() > UINT32_MAX - firsts.back())
      throw Error("there is too much sound to search for repeats at once: the limit is about 70,000 hours");
    ranks[number] = ranked.size();
    ranked.push_back({number, clip.seconds, clip.attack});
    firsts.push_back(firsts.back() + clip.landmarks.size());
    landmarks.emplace_back(clip.landmarks);
    levels.emplace_back(clip.levels);
  }
  ranks_ = Flat(std::move(ranks));
  clips_ = Flat(std::move(ranked));
  first_landmarks_ = Flat(std::move(firsts));
  landmarks_ = Ragged<Landmark>(std::move(landmarks), nullptr);
  levels_ = Ragged<std::uint8_t>(std::move(levels), nullptr);

  const std::size_t most_stride =
      std::min(1 + first_landmarks_.back() / kLandmarksIndexed, kMostLandmarkStride);
  words_ = ProbeIndex(clips_.size(), [&](std::size_t rank) {
    const std::span<const Landmark> all = landmarks_[rank];
    const std::size_t stride = std::clamp<std::size_t>(all.size() / kShortClipLandmarks, 1, most_stride);
    std::vector<Probe> probes((all.size() + stride - 1) / stride);
    for (std::size_t i = 0; i < probes.size(); ++i)
      probes[i] = probe_of(all[i * stride].word, first_landmarks_[rank] + i * stride);
    return probes;
  });
  attacks_ =
      ProbeIndex(clips_.size(), [&](std::size_t rank) { return attack_probes(clips_[rank].attack, rank); });
}

ClipPrint ClipIndex::print(std::size_t rank) const {
  return {clips_[rank].seconds, landmarks_[rank], levels_[rank], clips_[rank].attack};
}

std::vector<ClipIndex::Hits> ClipIndex::landmark_hits(std::span<const Landmark> landmarks,
                                                      std::size_t end_rank, int most_hits) const {
  const std::vector<ProbeHit> hits =
      word_hits(words_, landmarks, {first_landmarks_[end_rank], limits_.context_errors, most_hits});
  std::vector<Hits> clips;
  std::size_t rank = 0;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if ((landmarks.size() > kLongQuery || hits.size() > kManyHits) && !has_neighbour(hits, i)) continue;
    if (hits[i].found >= first_landmarks_[rank + 1])
      rank = std::ranges::upper_bound(first_landmarks_, hits[i].found) - first_landmarks_.begin() - 1;
    const Landmark& asked = landmarks[hits[i].asked];
    const Landmark& found = landmarks_[rank][hits[i].found - first_landmarks_[rank]];
    if (std::abs(semitones_between(asked, found)) > kMostSemitones ||
        bit_errors(asked.word, found.word) > limits_.hit_errors)
      continue;
    if (clips.empty() || clips.back().rank != rank) clips.push_back({rank});
    clips.back().pairs.push_back({&asked, &found});
  }

  for (Hits& clip : clips)
    std::ranges::sort(clip.pairs, {}, [](LandmarkPair pair) { return std::pair(pair.a, pair.b); });
  return clips;
}

std::vector<std::size_t> ClipIndex::attack_hits(const Attack& attack, std::size_t end_rank) const {
  const ProbeIndex::Query query{static_cast<std::uint32_t>(end_rank), limits_.context_errors,
                                kAttackHitsPerProbe};
  std::vector<std::size_t> ranks;
  for (const ProbeHit hit : attacks_.find(attack_probes(attack, 0), query)) ranks.push_back(hit.found);
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  for (const std::size_t rank : ranks) __builtin_prefetch(&clips_[rank].attack.ripples[1]);
  return ranks;
}

}  // namespace oddnote::detect
