#pragma once

#include <map>
#include <span>
#include <vector>

#include "notation/midi/events.hpp"

namespace oddnote::notation {

/// What each channel plays at each time. The tenth plays drums, unless a message of GS, XG or General MIDI 2
/// says otherwise; those can also give drums to any other. A message in one track holds for all.
class Instruments {
 public:
  struct Sound {
    std::uint64_t from = 0;  ///< a tick
    bool drums = false;
    std::uint8_t program = 0;
  };

  explicit Instruments(std::span<const MidiTrack> tracks);

  /// The sounds of a channel, in order of time. The first is from tick 0.
  std::span<const Sound> sounds(const MidiTrack& track, std::size_t channel) const {
    return ports_.at(track.port)[channel];
  }

 private:
  std::map<std::uint8_t, std::vector<std::vector<Sound>>> ports_;
};

}  // namespace oddnote::notation
