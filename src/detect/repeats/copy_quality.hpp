// Which of several copies of one recording is the best, judged by what each really holds.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/health.hpp"
#include "core/stream_info.hpp"
#include "detect/repeats/repeats.hpp"

namespace oddnote::detect {

struct CopyQuality {
  CopyQuality() = default;
  CopyQuality(const StreamInfo& info, const Health& health);

  /// The bit rate at which one channel would be coded as well. For a lossless file that has been filtered,
  /// the lowest at which an encoder leaves such a bandwidth.
  double channel_bit_rate() const;
  /// Whether its rounding noise is heard, as that of 8 bits is.
  bool has_few_bits() const { return fidelity.bits < 12; }
  /// The most power that its bit depth adds to each sample.
  double rounding_power() const;

  Fidelity fidelity;
  bool lossless = false;  ///< by its codec
  bool stereo = false;    ///< it has two channels or more, real or not
  int sample_rate = 0;    ///< 0 for an item that is no clip
  double bit_rate = 0;
  double correlation = 0;  ///< of the first two channels
};

/// Whether nothing shows that either went through a lossy codec that the other did not.
bool may_be_exact_copies(const CopyQuality& a, const CopyQuality& b);

/// Gives each lossless file that decodes as a lossy one does the quality of that one, less a bit.
void demote_transcodes(std::span<CopyQuality> items, std::span<const Match> matches);

/// For each item, a number that is higher for the better of two copies and the same for equal ones. Lossless
/// comes before lossy, then bandwidth, bit depth and channels. A lossless file counts as lossy if a lossy
/// copy has treble that it lacks, and an upsampled file comes after its source.
std::vector<std::size_t> rank_by_quality(std::span<const CopyQuality> items, std::span<const Match> matches);

/// The match of a `copy` and its `keeper`, made a variant if the copy holds treble, bits or channels that the
/// keeper does not.
Match with_lost_quality(const Match& match, const CopyQuality& copy, const CopyQuality& keeper);

}  // namespace oddnote::detect
