#include "audio/health/gap_meter.hpp"

#include <algorithm>
#include <cmath>

#include "dsp/kernels.hpp"

namespace oddnote::audio {
namespace {

// Dither, and a lossy codec's idea of zero, stay below this.
constexpr float kZeroLevel = 7e-5F;
// No wave lingers at zero so long, and no audio buffer is shorter.
constexpr std::int64_t kShortestGap = 32;
// An edge is abrupt if the sound right at it is not much weaker than that a little further off.
constexpr double kEdgeSeconds = 0.0015;
constexpr double kContextSeconds = 0.02;
constexpr double kAbruptShare = 0.2;
// A cut in sound below -60 dB is not heard, and cannot be told from a tail that rounds to zero.
constexpr double kFaintestCut = 1e-3;
// Music seldom changes by more (14 dB) across a short gap, while a new note after a rest does.
constexpr double kMostLevelChange = 5;

bool is_zero(float sample) { return std::abs(sample) <= kZeroLevel; }

double level_of(std::span<const float> samples) {
  return samples.empty() ? 0 : std::sqrt(dsp::dot(samples, samples) / double(samples.size()));
}

// Square waves, and quiet 8-bit sound, jump between zero and a step or two.
bool has_few_steps(std::span<const float> samples) {
  float smallest = INFINITY;
  for (const float sample : samples) {
    if (!is_zero(sample)) smallest = std::min(smallest, std::abs(sample));
  }
  return dsp::peak(samples) < 4 * smallest;
}

double level_at_cut(std::span<const float> edge, std::span<const float> context) {
  const double level = level_of(context);
  return level > kFaintestCut && level_of(edge) > kAbruptShare * level && !has_few_steps(context) ? level : 0;
}

// A synthesised note begins at phase 0: its first samples lie on an odd curve through the last zero. These
// weights cancel such a curve up to the fifth power, and leave the height of any other.
bool starts_from_rest(std::span<const float> after, double level) {
  return after.size() >= 4 &&
         std::abs(14 * (after[0] - after[1]) + 6 * after[2] - after[3]) / 5 < 0.06 * level;
}

}  // namespace

void GapMeter::follow(const Tape& tape) { scan(tape, tape.end() - tape.length_of(kContextSeconds)); }

// Outside a gap, one sample in `kShortestGap` is enough to look at.
void GapMeter::scan(const Tape& tape, std::int64_t limit) {
  cursor_ = std::max(cursor_, tape.first());
  while (cursor_ < limit) {
    if (gap_) {
      while (cursor_ < limit && is_zero(tape[cursor_])) ++cursor_;
      if (cursor_ < limit) close(tape, cursor_);
    } else if (!is_zero(tape[cursor_])) {
      cursor_ += kShortestGap;
    } else {
      std::int64_t first = cursor_;
      while (first > tape.first() && is_zero(tape[first - 1])) --first;
      while (cursor_ < tape.end() && cursor_ - first < kShortestGap && is_zero(tape[cursor_])) ++cursor_;
      if (cursor_ - first < kShortestGap && cursor_ < tape.end()) continue;
      gap_ = {first, tape.time_of(first),
              level_at_cut(tape.between(first - tape.length_of(kEdgeSeconds), first),
                           tape.between(first - tape.length_of(kContextSeconds), first))};
    }
  }
}

void GapMeter::close(const Tape& tape, std::int64_t end) {
  const Gap gap = *gap_;
  gap_.reset();
  if (gap.first == 0 || end - gap.first < std::max(kShortestGap, tape.length_of(kEdgeSeconds))) return;
  const Span span{gap.start, tape.time_of(end)};
  pauses_.add(span);
  if (gap.level_before == 0) return;
  const auto after = tape.between(end, end + tape.length_of(kContextSeconds));
  const double level = level_at_cut(tape.between(end, end + tape.length_of(kEdgeSeconds)), after);
  const bool goes_on =
      level < gap.level_before * kMostLevelChange && gap.level_before < level * kMostLevelChange;
  if (goes_on && !starts_from_rest(after, level)) dropouts_.add(span);
}

void GapMeter::finish(const Tape& tape, Health& health) {
  scan(tape, tape.end());
  health.pauses = pauses_;
  health.dropouts = dropouts_;
  if (!gap_) return;
  health.silent_tail = {gap_->start, tape.time_of(tape.end())};
  health.stops_dead = gap_->level_before > kAbruptShare * health.level;
}

}  // namespace oddnote::audio
