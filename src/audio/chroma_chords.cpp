#include "audio/chroma_chords.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "audio/chroma.hpp"

namespace oddnote::audio {
namespace {

constexpr std::size_t kTriads = 24;
using PitchProfile = std::array<double, 12>;

// Listeners' ratings of how well each pitch class fits C major and C minor (Krumhansl and Kessler, 1982).
constexpr PitchProfile kMajorRatings{6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88};
constexpr PitchProfile kMinorRatings{6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17};

constexpr double kChordChangeCost = 0.04;  // in correlation times seconds

/// Centred and of length 1, so that a dot product is a correlation. Nothing if the profile is flat.
std::optional<PitchProfile> standard_profile(PitchProfile profile) {
  if (std::ranges::min(profile) == std::ranges::max(profile)) return std::nullopt;
  const double mean = std::accumulate(profile.begin(), profile.end(), 0.0) / 12;
  for (double& value : profile) value -= mean;
  const double length = std::sqrt(std::inner_product(profile.begin(), profile.end(), profile.begin(), 0.0));
  for (double& value : profile) value /= length;
  return profile;
}

/// In the order of `Alphabet::chords`.
std::array<PitchProfile, kTriads> make_triad_profiles() {
  std::array<PitchProfile, kTriads> profiles{};
  for (std::size_t chord = 0; chord < kTriads; ++chord) {
    profiles[chord] = standard_profile(chord < 12 ? kMajorRatings : kMinorRatings).value_or(PitchProfile{});
    std::rotate(profiles[chord].begin(), profiles[chord].end() - static_cast<std::ptrdiff_t>(chord % 12),
                profiles[chord].end());
  }
  return profiles;
}

/// A row that is not flat, and how the best path to each chord reaches it.
struct ChordStep {
  std::size_t row;
  std::size_t best_before;
  std::bitset<kTriads> changed;  ///< set if from `best_before`, else from the same chord
};

}  // namespace

Sequence chords_from_chroma(const Matrix& frames_by_12, std::span<const float> seconds) {
  static const std::array<PitchProfile, kTriads> profiles = make_triad_profiles();
  check_chroma(frames_by_12, seconds);

  std::array<double, kTriads> totals{};
  const auto best_chord = [&] {
    return static_cast<std::size_t>(std::ranges::max_element(totals) - totals.begin());
  };
  std::vector<ChordStep> steps;
  for (std::size_t row = 0; row < frames_by_12.rows; ++row) {
    PitchProfile values{};
    std::ranges::copy(frames_by_12.row(row), values.begin());
    const std::optional<PitchProfile> heard = standard_profile(values);
    if (!heard) continue;
    ChordStep& step = steps.emplace_back(ChordStep{.row = row, .best_before = best_chord()});
    const double by_change = totals[step.best_before] - kChordChangeCost;
    for (std::size_t chord = 0; chord < kTriads; ++chord) {
      const double fit = std::inner_product(heard->begin(), heard->end(), profiles[chord].begin(), 0.0);
      step.changed[chord] = by_change > totals[chord];
      totals[chord] = std::max(totals[chord], by_change) + fit * row_seconds(seconds, row);
    }
  }

  Sequence chords{.alphabet = Alphabet::chords, .place_unit = PlaceUnit::second};
  std::size_t chord = best_chord();
  double duration = 0;
  for (std::size_t i = steps.size(); i-- > 0;) {
    duration += row_seconds(seconds, steps[i].row);
    if (i > 0 && !steps[i].changed[chord]) continue;
    chords.symbols.push_back(static_cast<Symbol>(chord));
    if (!seconds.empty()) {
      chords.durations.push_back(static_cast<float>(duration));
      chords.places.push_back(seconds[steps[i].row]);
    }
    chord = steps[i].best_before;
    duration = 0;
  }
  std::ranges::reverse(chords.symbols);
  std::ranges::reverse(chords.durations);
  std::ranges::reverse(chords.places);
  return chords;
}

}  // namespace oddnote::audio
