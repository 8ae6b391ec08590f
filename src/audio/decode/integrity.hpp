#pragma once

#include <cstdint>
#include <vector>

#include "audio/decode/container.hpp"
#include "core/health.hpp"
#include "core/stream_info.hpp"

namespace oddnote::audio {

/// Follows the packets of a stream to tell where data is corrupt, and whether the end is missing. FFmpeg
/// passes over most of this in silence, and each format shows it in its own way. `now` is in decoded seconds.
class Integrity {
 public:
  explicit Integrity(const Container& container) : container_(container) {}

  /// The container gave a packet; `complained` if it logged an error on the way.
  void packet_read(const AVPacket& packet, bool complained, double now);
  /// The decoder refused that packet.
  void packet_refused(const AVPacket& packet, double now);
  /// The container could not give a packet.
  void read_failed(double now) { add_error(now, 0); }

  /// Whether too little decoded for a guess at the format to have been right.
  bool mostly_junk() const { return good_bytes_ < container_.size() / 2; }
  /// Fills in the declared length, the errors and the state of the end, given `info.seconds`.
  void report(StreamInfo& info, Health& health) const;

 private:
  void add_error(double now, double lost);
  void follow_ogg(const AVPacket& packet, double now);
  void follow_flac(const AVPacket& packet, double now);
  void follow_mp3(const AVPacket& packet, double now);
  double seconds_of_bytes(int bytes, double now) const;

  const Container& container_;
  std::vector<Span> errors_;
  double lost_seconds_ = 0;     ///< to errors, roughly
  double dropped_seconds_ = 0;  ///< of sound data
  std::uint64_t good_bytes_ = 0;
  std::int64_t last_offset_ = 0;
  double next_tick_ = -1;
  int last_mp3_format_ = 0;
  int last_mp3_size_ = 0;
  bool half_frame_ = false;
};

}  // namespace oddnote::audio
