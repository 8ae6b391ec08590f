#include "audio/rich/envelope.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "audio/rich/passage.hpp"
#include "dsp/kernels.hpp"

namespace oddnote::audio::rich {
namespace {

constexpr float kSilentStep = 1e-16F;
constexpr float kStepRange = 1e-6F;      // 60 dB
constexpr std::size_t kGrainScales = 5;  // steps of 2.9 to 46 ms

// Logs of times in steps: when shares of the energy have passed, and how long the sound stays loud.
void describe_course(std::span<const float> powers, float loudest, FeatureList& features) {
  std::vector<double> passed(powers.begin(), powers.end());
  std::partial_sum(passed.begin(), passed.end(), passed.begin());
  const auto times = mapped(std::array{0.05F, 0.25F, 0.5F, 0.75F, 0.9F, 0.99F}, [&](float share) {
    return std::log(1.0F + (std::ranges::lower_bound(passed, share * passed.back()) - passed.begin()));
  });
  features.add("energy_time", times);
  features.add("energy_time_ratio", std::array{times[2] - times[1], times[4] - times[2]});
  constexpr float kNearPeak = 0.8F;  // the peak itself would jump between equal beats
  const auto attack = std::ranges::find_if(powers, [&](float power) { return power >= kNearPeak * loudest; });
  features.add("attack_time", std::log(1.0F + (attack - powers.begin())));
  features.add("loud_time", mapped(std::array{0.5F, 0.1F, 1e-2F, 1e-4F}, [&](float share) {
                 const auto loud = [least = share * loudest](float power) { return power >= least; };
                 return std::log(static_cast<float>(std::ranges::count_if(powers, loud)));
               }));
}

// At each scale, the size and the skew of the change in level from one step to the next. Every step is
// compared, not every other, so that a small shift in time changes little.
void add_grain(std::vector<float> powers, std::vector<float>& sizes, std::vector<float>& skews) {
  constexpr std::size_t kMultiple = dsp::kRunStep << kGrainScales;
  const std::size_t heard = powers.size();
  powers.resize((heard + kMultiple) / kMultiple * kMultiple);
  const float floor = dsp::peak(powers) * kStepRange;
  std::vector<float> levels, changes, terms;
  for (std::size_t scale = 0; scale < kGrainScales; ++scale) {
    const std::size_t count = powers.size();
    levels.resize(count), changes.assign(count, 0), terms.assign(count, 0);
    dsp::log(powers, floor, levels);
    for (std::size_t i = 1; i < count; ++i) {
      changes[i] = levels[i] - levels[i - 1];
      terms[i] = std::sqrt(std::sqrt(powers[i] + powers[i - 1]));
    }
    const float total = dsp::moments(terms).sum;
    std::ranges::transform(changes, levels.begin(), [](float change) { return std::abs(change); });
    sizes.push_back(std::log(dsp::dot(terms, levels) / total + 1e-3F));
    dsp::multiply(terms, changes, terms);
    const float variance = dsp::dot(terms, changes) / total;
    dsp::multiply(terms, changes, terms);
    skews.push_back(dsp::dot(terms, changes) / total / std::pow(variance + 1e-4F, 1.5F));
    for (std::size_t i = 0; i < count / 2; ++i) powers[i] = powers[2 * i] + powers[2 * i + 1];
    powers.resize(count / 2);
  }
}

}  // namespace

void Envelope::push(std::span<const float> samples) {
  samples_ += samples.size();
  steps_.push(samples, [&](std::span<const float> steps, std::size_t count) {
    const auto added = [&](std::vector<float>& track) {
      track.resize(track.size() + count);
      return std::span(track).last(count);
    };
    dsp::measure_steps(steps, added(powers_), added(treble_powers_), added(peaks_));
  });
}

double Envelope::describe(FeatureList& features) {
  if (samples_ == 0 || samples_ % kStep != 0) push(std::vector<float>(kStep - samples_ % kStep));
  for (float& power : powers_) power = power / kStep + kSilentStep;
  for (float& power : treble_powers_) power = power / kStep + kSilentStep;
  for (float& peak : peaks_) peak += kSilentStep;
  describe_course(powers_, dsp::peak(powers_), features);

  const auto sum_of_roots = [](std::vector<float> values) {
    for (float& value : values) value = std::sqrt(value);
    return dsp::moments(values).sum;
  };
  const double power = double{dsp::moments(powers_).sum} / powers_.size();
  features.add("level", static_cast<float>(std::log(power)));
  features.add("peak_over_level", static_cast<float>(std::log(dsp::peak(peaks_) / power)));
  features.add("spikiness", std::log(sum_of_roots(peaks_) / sum_of_roots(powers_)));

  std::vector<float> sizes;
  std::vector<float> skews;
  add_grain(powers_, sizes, skews);
  add_grain(treble_powers_, sizes, skews);
  features.add("grain", sizes);
  features.add("grain_skew", skews);
  return powers_.size() * std::pow(power, 0.25);
}

}  // namespace oddnote::audio::rich
