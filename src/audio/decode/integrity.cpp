#include "audio/decode/integrity.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

#include "audio/decode/declared_length.hpp"
#include "audio/decode/ogg_pages.hpp"

namespace oddnote::audio {
namespace {

constexpr std::size_t kMostErrors = 16;
// Errors closer than this are one, and so near an end they are tags or padding that a decoder tripped on.
constexpr double kErrorMargin = 0.1;
// Lossy codecs pad both ends, and an MP3 cut without recoding loses its first frames, so the headers of sound
// files are out by up to this many samples.
constexpr double kCodecPadding = 8192;
// Some programs count the header in the size of uncompressed data.
constexpr double kLeastMissingSeconds = 0.02;
constexpr int kLargestMp3Frame = 2881;

// The number of final zeros from which a file that states no length was never written to its end. Coded
// silence has headers between its zeros, and padding to a disk sector or to a Windows Media packet is
// shorter.
std::optional<std::uint64_t> least_unwritten_bytes(std::string_view format) {
  if (format == "asf") return 65536;
  if (format == "mp3" || format == "aac" || format == "ac3" || format == "eac3" || format == "dts")
    return 8192;
  return std::nullopt;
}

bool is_tag(const AVPacket& packet) {
  const std::string_view bytes(reinterpret_cast<const char*>(packet.data), packet.size);
  return bytes.starts_with("ID3") || bytes.starts_with("TAG") || bytes.starts_with("APETAGEX");
}

}  // namespace

void Integrity::packet_read(const AVPacket& packet, bool complained, double now) {
  const auto format = container_.name();
  if (complained && (format == "ogg" || format == "matroska")) add_error(now, 0);
  if (format == "ogg") follow_ogg(packet, now);
  if (format == "flac") follow_flac(packet, now);
  if (format == "mp3") follow_mp3(packet, now);
  good_bytes_ += packet.size;
  last_offset_ = std::max(last_offset_, packet.pos);
}

void Integrity::packet_refused(const AVPacket& packet, double now) {
  good_bytes_ -= std::min<std::uint64_t>(good_bytes_, packet.size);
  if (is_tag(packet)) {  // as between joined files; FFmpeg drops the frame after it too
    dropped_seconds_ += double(packet.duration) * av_q2d(container_.stream().time_base);
  } else {
    add_error(now, seconds_of_bytes(packet.size, now));
  }
}

void Integrity::follow_ogg(const AVPacket& packet, double now) {
  if (last_offset_ > 0 && packet.pos > last_offset_ && ogg_pages_lost(container_, last_offset_, packet.pos)) {
    add_error(now, 0);
  }
}

// Frames carry the number of their first sample, so a jump is a hole even if every frame is whole.
void Integrity::follow_flac(const AVPacket& packet, double now) {
  const bool timed = packet.pts != AV_NOPTS_VALUE && packet.duration > 0;
  const double jump = double(packet.pts) - next_tick_;
  if (timed && next_tick_ > 0 && jump > 0) add_error(now, jump * av_q2d(container_.stream().time_base));
  next_tick_ = timed ? double(packet.pts) + double(packet.duration) : -1;
}

// Zeros between frames raise no error, but come joined to the next frame. And frames with the same bit rate
// and sample rate differ by a byte at most, so a smaller one is incomplete.
void Integrity::follow_mp3(const AVPacket& packet, double now) {
  if (is_tag(packet)) return;
  if (packet.size > kLargestMp3Frame && packet.data[0] == 0) add_error(now, 0);
  if (packet.size < 3 || packet.data[0] != 0xFF) return;
  const int format = packet.data[1] << 8 | (packet.data[2] & 0xFC);
  half_frame_ = format == last_mp3_format_ && packet.size + 1 < last_mp3_size_;
  last_mp3_format_ = format;
  last_mp3_size_ = packet.size;
}

double Integrity::seconds_of_bytes(int bytes, double now) const {
  return good_bytes_ > 0 ? now * bytes / double(good_bytes_) : 0;
}

void Integrity::add_error(double now, double lost) {
  lost_seconds_ += lost;
  if (!errors_.empty() && now <= errors_.back().end + kErrorMargin) {
    errors_.back().end = std::max(errors_.back().end, now + lost);
  } else if (errors_.size() < kMostErrors) {
    errors_.push_back({now, now + lost});
  }
}

void Integrity::report(StreamInfo& info, Health& health) const {
  info.declared_seconds = declared_seconds(container_, info.seconds);
  info.understated_seconds = container_.declared_share() * info.seconds;
  info.bit_rate = 8 * double(good_bytes_) / info.seconds;
  const double slack =
      kLeastMissingSeconds + (is_sample_exact(info.codec) ? 0 : kCodecPadding / info.sample_rate);
  const double missing = info.declared_seconds - info.seconds - dropped_seconds_;

  std::ranges::copy_if(errors_, std::back_inserter(info.errors), [&](const Span& error) {
    const bool at_start =
        error.start < kErrorMargin && (container_.name() == "mp3" || container_.name() == "aac");
    return !at_start && error.start < info.seconds - kErrorMargin;
  });
  // The length of a hole is only an estimate, so twice as much may be missing without a cut.
  info.cut_short = missing > slack + (info.errors.empty() ? 0 : 2 * lost_seconds_);
  const std::optional<std::uint64_t> least_zeros = least_unwritten_bytes(container_.name());
  if (least_zeros && (info.cut_short || info.declared_seconds == 0)) {
    const std::uint64_t zeros = container_.final_zeros();
    if (zeros >= *least_zeros) info.unwritten_bytes = zeros;
    info.cut_short |= info.unwritten_bytes > 0;
  }
  health.open_end = half_frame_ && info.declared_seconds == 0;
  if (container_.name() == "ogg") {
    const OggEnd end = find_ogg_end(container_, last_offset_);
    info.cut_short = end == OggEnd::cut;
    health.open_end = end == OggEnd::open;
    if (end == OggEnd::closed && !info.errors.empty()) info.declared_seconds = container_.header_seconds();
  }
}

}  // namespace oddnote::audio
