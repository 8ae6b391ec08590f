#pragma once

#include <cstdint>
#include <optional>

#include "audio/health/sliding_window.hpp"
#include "core/health.hpp"

namespace oddnote::audio {

/// Finds stretches in which a short buffer repeats sample for sample, as from a stuck driver or a skipping
/// disc. Held notes and drum patterns repeat too, and are told apart by what is in one period.
class LoopMeter {
 public:
  void follow(const SlidingWindow& recent);
  void report(Health& health) const;

 private:
  enum class Sound : std::uint8_t { unknown, note, hit, buffer };
  struct Run {
    Span span;
    std::int64_t lag = 0;  ///< a whole number of periods
    double period = 0;     ///< seconds
    Sound sound = Sound::unknown;
  };

  void search(const SlidingWindow& recent);
  static void classify(const SlidingWindow& recent, Run& run);

  std::int64_t followed_ = 0;
  std::int64_t next_search_ = 0;
  std::optional<Run> run_;
  Run longest_;
};

}  // namespace oddnote::audio
