#include "audio/stream.hpp"

#include "audio/decode/decoder.hpp"
#include "audio/decode/mixer.hpp"
#include "audio/decode/rate_adapter.hpp"
#include "audio/decode/signature.hpp"
#include "audio/health/meter.hpp"
#include "audio/health/spectrum_meter.hpp"
#include "dsp/stft.hpp"
#include "oddnote/error.hpp"

namespace oddnote::audio {

StreamFacts stream_audio(const io::ByteSource& file, std::span<Analyser* const> analysers) {
  Decoder decoder(file);
  Mixer mixer;
  HealthMeter meter;
  SpectrumMeter spectrum;
  RateAdapter adapter;
  dsp::Stft stft(kFrameSize, kHop);

  const dsp::Stft::Sink share_frame = [&](std::span<const float> power) {
    spectrum.push(power);
    for (Analyser* analyser : analysers) analyser->push_frame(power);
  };
  const auto share_samples = [&](std::span<const float> samples) {
    if (samples.empty()) return;
    for (Analyser* analyser : analysers) analyser->push_samples(samples);
    stft.push(samples, share_frame);
  };

  for (Block block; decoder.read(block);) {
    const auto mono = mixer.mix(block);
    meter.push(block, mono);
    adapter.push(mono, block.rate, share_samples);
  }
  adapter.finish(share_samples);
  stft.finish(share_frame);

  StreamFacts facts;
  decoder.report(facts.info, facts.health);
  mixer.report(facts.health);
  meter.finish(facts.health);
  spectrum.finish(facts.info.sample_rate, facts.health);
  return facts;
}

bool looks_like_audio(const io::ByteSource& file) {
  try {
    const auto start = end_of_tags(file);
    return start > 0 || has_audio_signature(bytes_at(file, 0, kSignatureBytes));
  } catch (const Error&) {
    return false;
  }
}

}  // namespace oddnote::audio
