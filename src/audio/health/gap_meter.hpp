#pragma once

#include <cstdint>
#include <optional>

#include "audio/health/tape.hpp"
#include "core/health.hpp"

namespace oddnote::audio {

/// Finds stretches of digital silence, and tells dropouts from rests: before a rest the sound dies away or
/// fades, and after it a new note starts; a dropout cuts in and out of sound that goes on unchanged.
class GapMeter {
 public:
  void follow(const Tape& tape);
  void finish(const Tape& tape, Health& health);

 private:
  struct Gap {
    std::int64_t first = 0;
    double start = 0;         ///< seconds
    double level_before = 0;  ///< 0 unless the sound was cut off in mid-flow
  };

  void scan(const Tape& tape, std::int64_t limit);
  void close(const Tape& tape, std::int64_t end);

  std::int64_t cursor_ = 0;
  std::optional<Gap> gap_;
  Events pauses_;
  Events dropouts_;
};

}  // namespace oddnote::audio
