#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/fingerprint.hpp"

namespace oddnote::detect {

/// The number of bits in which two words differ. Without a processor flag `std::popcount` is a library call,
/// while this form is inlined and vectorised.
inline int bit_errors(std::uint32_t a, std::uint32_t b) {
  std::uint32_t x = a ^ b;
  x -= (x >> 1) & 0x55555555;
  x = (x & 0x33333333) + ((x >> 2) & 0x33333333);
  return static_cast<int>((((x + (x >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24);
}

/// Probe number `place` of a query resembles probe number `clip_place` of `clip`.
struct ProbeHit {
  std::uint32_t clip;
  std::uint32_t clip_place;
  std::uint32_t place;
};

/// A read-only table from probes to the clips that hold them. Probes with a key of 0 are ignored.
class ProbeIndex {
 public:
  /// Indexes every `stride`th of `probes_of(clip)` for each clip below `clips`.
  ProbeIndex(std::size_t clips, std::size_t stride,
             const std::function<std::vector<Probe>(std::size_t)>& probes_of);

  /// Where the clips below `clip_limit` hold a probe with the same key and a like context. The work for each
  /// probe is bounded, however many clips share it: only the first few are returned.
  std::vector<ProbeHit> find(std::span<const Probe> probes, std::size_t clip_limit) const;

 private:
  struct Entry {
    std::uint32_t context;
    std::uint32_t clip;
    std::uint32_t place;
  };

  std::size_t bucket(Probe probe) const { return (probe.key * 0x9E3779B1U) >> shift_; }

  int shift_ = 0;
  std::vector<std::uint32_t> starts_;  ///< of each bucket in `entries_`, and the end of the last
  std::vector<Entry> entries_;         ///< in order of clip within a bucket
};

}  // namespace oddnote::detect
