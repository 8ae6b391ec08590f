#include "audio/rich/envelope.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "audio/rich/lanes.hpp"
#include "dsp/kernels.hpp"

namespace oddnote::audio::rich {
namespace {

constexpr float kSilentStep = 1e-16F;
constexpr float kLoudestSquare = 1e16F;  // float files may hold any finite value
constexpr float kStepRange = 1e-6F;      // 60 dB
constexpr std::size_t kGrainScales = 5;  // steps of 2.9 to 46 ms

float bounded_square(float value) { return value * value < kLoudestSquare ? value * value : kLoudestSquare; }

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
  constexpr std::size_t kMultiple = kLanes << kGrainScales;
  const std::size_t heard = powers.size();
  powers.resize((heard + kMultiple) / kMultiple * kMultiple);
  const float floor = most_of(powers) * kStepRange;
  std::vector<float> levels, changes, terms;
  for (std::size_t scale = 0; scale < kGrainScales; ++scale) {
    const std::size_t count = powers.size();
    levels.resize(count), changes.assign(count, 0), terms.assign(count, 0);
    dsp::log(powers, floor, levels);
    for (std::size_t i = 1; i < count; ++i) {
      changes[i] = levels[i] - levels[i - 1];
      terms[i] = std::sqrt(std::sqrt(powers[i] + powers[i - 1]));
    }
    const float total = sum_of(terms);
    for (std::size_t i = 0; i < count; ++i) terms[i] *= std::abs(changes[i]);
    sizes.push_back(std::log(sum_of(terms) / total + 1e-3F));
    for (std::size_t i = 0; i < count; ++i) terms[i] *= std::abs(changes[i]);
    skews.push_back(dsp::dot(terms, changes) / total / std::pow(sum_of(terms) / total + 1e-4F, 1.5F));
    for (std::size_t i = 0; i < count / 2; ++i) powers[i] = powers[2 * i] + powers[2 * i + 1];
    powers.resize(count / 2);
  }
}

}  // namespace

void Envelope::push(std::span<const float> samples) {
  while (!samples.empty()) {
    const std::size_t count = std::min(samples.size(), kStep - filled_);
    std::copy_n(samples.begin(), count, step_.begin() + 1 + filled_);
    samples = samples.subspan(count);
    filled_ += count;
    if (filled_ == kStep) close_step();
  }
}

void Envelope::close_step() {
  std::array<float, kStep> squares;
  std::array<float, kStep> treble;
  for (std::size_t i = 0; i < kStep; ++i) {
    squares[i] = bounded_square(step_[i + 1]);
    treble[i] = bounded_square(step_[i + 1] - step_[i]);
  }
  powers_.push_back(sum_of(squares) / kStep + kSilentStep);
  treble_powers_.push_back(sum_of(treble) / kStep + kSilentStep);
  peaks_.push_back(most_of(squares) + kSilentStep);
  step_[0] = step_[kStep];
  filled_ = 0;
}

double Envelope::describe(FeatureList& features) {
  if (filled_ > 0 || powers_.empty()) push(std::vector<float>(kStep - filled_));
  describe_course(powers_, std::ranges::max(powers_), features);

  double energy = 0;
  double amplitude = 0;
  double peak_amplitude = 0;
  for (std::size_t i = 0; i < powers_.size(); ++i) {
    energy += powers_[i];
    amplitude += std::sqrt(powers_[i]);
    peak_amplitude += std::sqrt(peaks_[i]);
  }
  const double power = energy / powers_.size();
  features.add("level", static_cast<float>(std::log(power)));
  features.add("peak_over_level", static_cast<float>(std::log(std::ranges::max(peaks_) / power)));
  features.add("spikiness", static_cast<float>(std::log(peak_amplitude / amplitude)));

  std::vector<float> sizes;
  std::vector<float> skews;
  add_grain(powers_, sizes, skews);
  add_grain(treble_powers_, sizes, skews);
  features.add("grain", sizes);
  features.add("grain_skew", skews);
  return powers_.size() * std::pow(power, 0.25);
}

}  // namespace oddnote::audio::rich
