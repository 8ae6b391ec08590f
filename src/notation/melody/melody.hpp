// The melody of a score.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "notation/notation.hpp"
#include "notation/remarks.hpp"

namespace oddnote::notation {

/// What a name such as "Lead vocal" or "Chords" says.
Role role_by_name(std::string_view name);

enum class Edge : std::int8_t { bottom = -1, top = 1 };

/// The skyline of notes in order of onset: the highest of each chord, without those that begin under a held
/// one. Or the same from below.
std::vector<const Note*> skyline(std::span<const Note> notes, Edge edge = Edge::top);

/// A score with its melody: the skyline of the part that most likely bears the tune, or of the part numbered
/// `options.track`. `noun` is the format's word for a part. Throws `Error` if there are fewer than two notes.
Piece piece_of(Score score, const ReadOptions& options, std::string_view noun, Remarks remarks);

}  // namespace oddnote::notation
