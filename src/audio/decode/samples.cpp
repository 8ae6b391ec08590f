#include "audio/decode/samples.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "audio/decode/ffmpeg.hpp"
#include "oddnote/error.hpp"

namespace oddnote::audio {
namespace {

template <class Sample>
float to_full_scale(Sample sample) {
  if constexpr (std::is_floating_point_v<Sample>) {
    return float(sample);
  } else if constexpr (std::is_unsigned_v<Sample>) {
    return float(sample - 128) / 128;
  } else {
    return float(sample) * (-1 / float(std::numeric_limits<Sample>::min()));
  }
}

// `Stride` is a constant for mono and stereo, which lets the compiler use vectors.
template <class Sample, class Stride>
void convert_row(const Sample* from, Stride stride, float* to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) to[i] = to_full_scale(from[i * stride]);
}

template <class Sample>
void convert_rows(const AVFrame& frame, bool planar, std::size_t first, std::size_t count, Block& block) {
  const std::size_t stride = planar ? 1 : block.channels;
  for (int channel = 0; channel < block.channels; ++channel) {
    const auto* row = reinterpret_cast<const Sample*>(frame.extended_data[planar ? channel : 0]);
    const Sample* from = row + first * stride + (planar ? 0 : channel);
    float* to = block.channel(channel).data() + block.frames;
    if (stride == 1) {
      convert_row(from, std::integral_constant<std::size_t, 1>(), to, count);
    } else if (stride == 2) {
      convert_row(from, std::integral_constant<std::size_t, 2>(), to, count);
    } else {
      convert_row(from, stride, to, count);
    }
  }
}

auto converter_for(AVSampleFormat packed) {
  switch (packed) {
    case AV_SAMPLE_FMT_U8:
      return convert_rows<std::uint8_t>;
    case AV_SAMPLE_FMT_S16:
      return convert_rows<std::int16_t>;
    case AV_SAMPLE_FMT_S32:
      return convert_rows<std::int32_t>;
    case AV_SAMPLE_FMT_S64:
      return convert_rows<std::int64_t>;
    case AV_SAMPLE_FMT_FLT:
      return convert_rows<float>;
    case AV_SAMPLE_FMT_DBL:
      return convert_rows<double>;
    default:
      throw Error("its samples are of an unknown type");
  }
}

}  // namespace

int append_samples(const AVFrame& frame, int first, Block& block) {
  const auto format = AVSampleFormat(frame.format);
  const auto packed = av_get_packed_sample_fmt(format);
  const auto count = std::min<std::size_t>(frame.nb_samples - first, Block::kFrames - block.frames);
  converter_for(packed)(frame, packed != format, first, count, block);
  block.frames += count;
  return int(count);
}

}  // namespace oddnote::audio
