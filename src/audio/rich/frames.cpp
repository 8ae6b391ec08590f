#include "audio/rich/frames.hpp"

#include "dsp/kernels.hpp"
#include "dsp/mel.hpp"

namespace oddnote::audio::rich {

Frame::Frame(std::span<const float> power) : energy(dsp::moments(power.first(kBins - 1)).sum + kSilentPower) {
  static const dsp::MelBank kBank(kRate, kFrameSize, kMels, 0, 10000);
  kBank.apply(power, mel);
}

}  // namespace oddnote::audio::rich
