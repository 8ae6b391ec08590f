#include "audio/mp3_writer.hpp"

#include <algorithm>

#include "audio/decode/ffmpeg.hpp"
#include "oddnote/error.hpp"

namespace oddnote::audio {
namespace {

constexpr int kMp3BitRate = 48'000;
constexpr int kFastestMp3Search = 9;

void check_encoding(bool fine) {
  if (!fine) throw Error("FFmpeg cannot encode MP3");
}

Owned<AVCodecContext> open_mp3_encoder(int rate) {
  const AVCodec* kind = ffmpeg().avcodec_find_encoder_by_name("libmp3lame");
  check_encoding(kind != nullptr);
  auto encoder = own(ffmpeg().avcodec_alloc_context3(kind));
  encoder->sample_fmt = AV_SAMPLE_FMT_FLTP;
  encoder->sample_rate = rate;
  av_channel_layout_default(&encoder->ch_layout, 1);
  encoder->bit_rate = kMp3BitRate;
  encoder->compression_level = kFastestMp3Search;
  check_encoding(ffmpeg().avcodec_open2(encoder.get(), kind, nullptr) >= 0);
  return encoder;
}

}  // namespace

std::string encode_mp3(std::span<const float> samples, int rate) {
  const LogTrap quiet;
  const auto encoder = open_mp3_encoder(rate);
  const auto frame = own(av_frame_alloc());
  const auto packet = own(ffmpeg().av_packet_alloc());
  std::string bytes;
  const auto send = [&](const AVFrame* input) {
    check_encoding(ffmpeg().avcodec_send_frame(encoder.get(), input) >= 0);
    while (ffmpeg().avcodec_receive_packet(encoder.get(), packet.get()) >= 0) {
      bytes.append(reinterpret_cast<const char*>(packet->data), packet->size);
    }
  };

  frame->format = encoder->sample_fmt;
  frame->ch_layout = encoder->ch_layout;
  frame->nb_samples = encoder->frame_size;
  check_encoding(av_frame_get_buffer(frame.get(), 0) >= 0);
  while (!samples.empty()) {
    check_encoding(av_frame_make_writable(frame.get()) >= 0);
    const auto piece = samples.first(std::min<std::size_t>(samples.size(), frame->nb_samples));
    auto* row = reinterpret_cast<float*>(frame->data[0]);
    std::fill(std::copy(piece.begin(), piece.end(), row), row + frame->nb_samples, 0.0F);
    send(frame.get());
    samples = samples.subspan(piece.size());
  }
  send(nullptr);
  return bytes;
}

}  // namespace oddnote::audio
