#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "notation/notation.hpp"
#include "notation/remarks.hpp"

namespace oddnote::notation {

/// A note as it is heard, ties merged. Times are in quarter notes from the start.
struct SoundingNote {
  double onset = 0;
  double length = 0;
  int pitch = 0;     ///< MIDI number
  float accent = 0;  ///< 0 where there is no metre
  float bar = 0;
};

/// What a file says about a voice, apart from its notes.
enum class Role : std::uint8_t {
  unknown,
  sung,  ///< it has lyrics
  melody,
  accompaniment,
};

/// What a name such as "Lead vocal" or "Chords" says.
Role role_by_name(std::string_view name);

/// A track, spine or part: one candidate for the melody.
struct Voice {
  int number = 1;  ///< what `ReadOptions::track` calls it; the channels of a MIDI track share one
  Role role = Role::unknown;
  std::vector<SoundingNote> notes;  ///< in any order
};

/// The top line of the voice that most likely bears the tune, or of the voice numbered `track`.
/// `voices` run from the top of the score down, and `noun` is the format's word for one.
/// Throws `Error` if there are fewer than two notes.
Piece melody_of(std::vector<Voice> voices, std::optional<int> track, std::string_view noun,
                const Remarks& remarks);

}  // namespace oddnote::notation
