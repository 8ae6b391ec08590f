#pragma once

#include <span>

#include "audio/analyser.hpp"
#include "dsp/resampler.hpp"

namespace oddnote::audio {

/// Brings mono samples to `kRate` from a rate that may change on the way. `sink` takes a span of samples.
class RateAdapter {
 public:
  template <class Sink>
  void push(std::span<const float> samples, int rate, const Sink& sink) {
    if (rate != rate_) {
      finish(sink);
      rate_ = rate;
      resampler_ = dsp::Resampler(rate, kRate);
    }
    sink(resampler_.push(samples));
  }

  template <class Sink>
  void finish(const Sink& sink) {
    sink(resampler_.finish());
  }

 private:
  int rate_ = kRate;
  dsp::Resampler resampler_{kRate, kRate};
};

}  // namespace oddnote::audio
