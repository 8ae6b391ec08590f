#pragma once

#include <cstdint>
#include <optional>

#include "audio/health/sliding_window.hpp"
#include "core/health.hpp"

namespace oddnote::audio {

/// Finds stretches of digital silence, and tells dropouts from rests: before a rest the sound dies away or
/// fades, and after it a new note starts; a dropout cuts in and out of sound that goes on unchanged.
class GapMeter {
 public:
  void follow(const SlidingWindow& recent);
  void finish(const SlidingWindow& recent, Health& health);

 private:
  struct Edge {
    double level = 0;      ///< of the sound beside it; 0 if that fades
    bool steps = false;    ///< the wave jumps there, which it does not do on its way through zero
    bool smeared = false;  ///< faint noise lies between it and the zeros
  };
  struct Gap {
    std::int64_t first = 0;
    double start = 0;  ///< seconds
    Edge edge;
  };

  static Edge find_edge(const SlidingWindow& recent, std::int64_t border, int outward);
  void scan(const SlidingWindow& recent, std::int64_t limit);
  void close(const SlidingWindow& recent, std::int64_t end);

  std::int64_t cursor_ = 0;
  std::optional<Gap> gap_;
  Events pauses_;
  Events dropouts_;
  Events smeared_dropouts_;
  Events before_notes_;  ///< would be dropouts, but that a note seems to start after them
};

}  // namespace oddnote::audio
