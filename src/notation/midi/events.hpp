#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "notation/melody/metre.hpp"
#include "notation/remarks.hpp"

namespace oddnote::notation {

struct MidiNote {
  std::uint64_t tick = 0;
  std::uint64_t ticks = 0;  ///< 0 if it is never released
  std::uint8_t channel = 0;
  std::uint8_t pitch = 0;
};

struct MidiMetre {
  std::uint64_t tick = 0;
  Metre metre;
};

struct MidiTrack {
  std::string name;
  std::vector<MidiNote> notes;  ///< in order of onset
  std::vector<MidiMetre> metres;
  std::uint32_t tempo = 0;      ///< the first: microseconds per quarter note, or 0
  std::uint16_t unpitched = 0;  ///< a bit for each channel that is set to a percussive sound or an effect
  bool has_lyrics = false;
};

/// What a Standard MIDI File says about notes and bars.
struct MidiFile {
  int format = 0;
  double ticks_per_quarter = 0;
  std::vector<MidiTrack> tracks;
};

/// Where the header chunk starts: at 0, or behind a RIFF or MacBinary wrapper.
std::optional<std::size_t> find_midi_header(std::string_view bytes);

/// Throws `Error` if there is no usable header. Faults within tracks go to `remarks`.
MidiFile parse_midi(std::string_view bytes, Remarks& remarks);

}  // namespace oddnote::notation
