#include "detect/repeats/probe_index.hpp"

#include <bit>
#include <numeric>

#include "core/parallel.hpp"

namespace oddnote::detect {
namespace {

constexpr int kFewestBucketBits = 16;  // so that a small index is mostly empty and answers at once
constexpr int kMostBucketBits = 24;
constexpr std::uint32_t kEntriesRead = 64;
constexpr int kHitsPerProbe = 6;
constexpr int kContextErrors = 9;          // of 32; one unrelated context in a hundred passes
constexpr std::size_t kPrefetchAhead = 8;  // a large index misses the processor's cache on every probe

}  // namespace

ProbeIndex::ProbeIndex(std::size_t clips, std::size_t stride,
                       const std::function<std::vector<Probe>(std::size_t)>& probes_of) {
  // Probes are made anew for each pass, since keeping them would take as much memory as the index.
  const auto each_probe = [&](const auto& visit) {
    for (std::size_t clip = clips; clip-- > 0;) {
      check_cancelled();
      const std::vector<Probe> probes = probes_of(clip);
      for (std::size_t end = probes.size(); end > 0; end -= std::min(end, stride)) {
        if (probes[end - 1].key != 0) visit(probes[end - 1], clip, end - 1);
      }
    }
  };
  std::size_t count = 0;
  each_probe([&](Probe, std::size_t, std::size_t) { ++count; });
  const int bits = std::clamp(static_cast<int>(std::bit_width(count)), kFewestBucketBits, kMostBucketBits);
  shift_ = 32 - bits;
  starts_.resize((std::size_t{1} << bits) + 1);
  entries_.resize(count);
  each_probe([&](Probe probe, std::size_t, std::size_t) { ++starts_[bucket(probe)]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  each_probe([&](Probe probe, std::size_t clip, std::size_t place) {
    entries_[--starts_[bucket(probe)]] = {probe.context, static_cast<std::uint32_t>(clip),
                                          static_cast<std::uint32_t>(place)};
  });
}

std::vector<ProbeHit> ProbeIndex::find(std::span<const Probe> probes, std::size_t clip_limit) const {
  std::vector<ProbeHit> hits;
  for (std::size_t place = 0; place < probes.size(); ++place) {
    if (place + 2 * kPrefetchAhead < probes.size()) {
      __builtin_prefetch(&starts_[bucket(probes[place + 2 * kPrefetchAhead])]);
      __builtin_prefetch(entries_.data() + starts_[bucket(probes[place + kPrefetchAhead])]);
    }
    const Probe probe = probes[place];
    if (probe.key == 0) continue;
    const std::uint32_t begin = starts_[bucket(probe)];
    const std::uint32_t end = std::min(starts_[bucket(probe) + 1], begin + kEntriesRead);
    int found = 0;
    for (std::uint32_t i = begin; i < end && entries_[i].clip < clip_limit && found < kHitsPerProbe; ++i) {
      if (bit_errors(entries_[i].context, probe.context) > kContextErrors) continue;
      hits.push_back({entries_[i].clip, entries_[i].place, static_cast<std::uint32_t>(place)});
      ++found;
    }
  }
  return hits;
}

}  // namespace oddnote::detect
