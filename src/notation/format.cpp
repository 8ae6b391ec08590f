#include "notation/format.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "io/text.hpp"
#include "notation/chords/timed.hpp"
#include "notation/cursor.hpp"
#include "notation/midi/events.hpp"

namespace oddnote::notation {
namespace {

constexpr std::size_t kHeadBytes = 8192;  // room for a licence before the music

bool is_mxl(std::string_view head) {
  return head.starts_with("PK\3\4") &&
         (contains(head, "musicxml") ||
          (contains(head, "META-INF/container.xml") && !contains(head, "epub")));
}

std::optional<Format> format_of_lines(std::string_view text) {
  constexpr int kTimedLinesNeeded = 2;
  bool abc_header = false;
  int timed_lines = 0;
  const std::vector<std::string_view> lines = io::split_lines(text);
  for (std::string_view line : lines) {
    line = io::trim(line);
    if (line.starts_with("**") && contains(line, "**kern")) return Format::kern;
    if (line.starts_with("{t:") || line.starts_with("{title") || line.starts_with("{start_of_"))
      return Format::sheet;
    if (line.starts_with("%abc") || (abc_header && line.starts_with("K:"))) return Format::abc;
    abc_header = abc_header || line.starts_with("X:") || line.starts_with("M:") || line.starts_with("L:");
    const auto timed = parse_lab_line(line);
    if (timed && timed->end && parse_chord(timed->label) && ++timed_lines == kTimedLinesNeeded)
      return Format::lab;
  }
  return is_list_of_onsets(lines) ? std::optional(Format::lab) : std::nullopt;
}

}  // namespace

std::optional<Format> format_by_content(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, kHeadBytes);
  if (find_midi_header(head)) return Format::midi;
  if (is_mxl(head)) return Format::mxl;
  const std::string decoded = io::decode_text(std::string(head));
  const std::string_view text = io::trim(decoded);
  if (text.starts_with('<') && (contains(text, "score-partwise") || contains(text, "score-timewise"))) {
    return Format::musicxml;
  }
  if (text.starts_with('{') &&
      (contains(text, "\"file_metadata\"") || contains(text, "\"annotation_metadata\"") ||
       (contains(text, "\"annotations\"") && contains(text, "\"namespace\"")))) {
    return Format::jams;
  }
  return format_of_lines(text);
}

std::optional<Format> format_by_extension(std::string_view extension) {
  using enum Format;
  constexpr std::array<std::pair<std::string_view, Format>, 21> kFormats = {
      {{".mid", midi},  {".midi", midi},   {".kar", midi},       {".rmi", midi},
       {".smf", midi},  {".mxl", mxl},     {".xml", musicxml},   {".musicxml", musicxml},
       {".abc", abc},   {".krn", kern},    {".kern", kern},      {".lab", lab},
       {".jams", jams}, {".cho", sheet},   {".chordpro", sheet}, {".chopro", sheet},
       {".crd", sheet}, {".chord", sheet}, {".chords", sheet},   {".pro", sheet},
       {".txt", sheet}}};
  for (const auto& [known, format] : kFormats) {
    if (known == extension) return format;
  }
  return std::nullopt;
}

}  // namespace oddnote::notation
