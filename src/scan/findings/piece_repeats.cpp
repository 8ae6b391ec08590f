#include "scan/findings/piece_repeats.hpp"

#include <fmt/format.h>

#include "core/wording.hpp"

namespace oddnote::scanning {
namespace {

// What the keeper has beyond the copy.
std::string surplus(const ScoreSketch& copy, const ScoreSketch& keeper) {
  if (keeper.whole.notes > copy.whole.notes) return "more parts";
  if (keeper.lyrics != copy.lyrics) return "lyrics too";
  if (keeper.chord_symbols != copy.chord_symbols) return "chord symbols too";
  return keeper.engraved ? "them in notation" : "dynamics or instruments too";
}

std::string piece_reason(const std::string& cause, const Content& copy, const Entry& keeper) {
  const std::string& id = keeper.item.id;
  if (cause == "identical") return fmt::format("A copy of {}, byte for byte.", id);
  if (cause == detect::repeat_cause::kExcerpt && copy.score && keeper.content.score)
    return fmt::format("All its notes are in {}, which has {}.", id,
                       surplus(*copy.score, *keeper.content.score));
  const char* what = copy.score                                   ? "notes"
                     : copy.sequence.alphabet == Alphabet::chords ? "chords"
                                                                  : "sequence";
  return fmt::format("The same {} as {}{}.", what, id,
                     cause == detect::repeat_cause::kTransposed ? ", in another key" : "");
}

}  // namespace

std::optional<Finding> piece_repeat_finding(const Entry& copy, const Entry& keeper,
                                            const detect::Match& match) {
  const Content& content = copy.content;
  const bool same_bytes = content.whole_file && content.hash == keeper.content.hash;
  // Two sources of one tune often agree note for note. That is counted per label, and raised only for an
  // upload.
  const bool one_line = !content.score || content.score->parts.size() + content.score->lines <= 2;
  const bool as_labelled =
      !copy.labels().empty() && (copy.labels() == keeper.labels() || keeper.labels().empty());
  if (!same_bytes && one_line && as_labelled && !copy.upload) return std::nullopt;

  if (!detect::adds_nothing(match)) return std::nullopt;  // a chain through a copy that both hold
  const std::string cause = same_bytes                   ? "identical"
                            : match.cause == "identical" ? detect::repeat_cause::kEqual
                                                         : match.cause;
  Finding finding = copy.finding(Kind::repeat, cause, piece_reason(cause, content, keeper));
  const std::string shift =
      match.offset == 0 ? "" : fmt::format(" after a shift of {:+.0f} semitones", match.offset);
  finding.evidence =
      content.score
          ? fmt::format("All {} notes of its {} agree in pitch and rhythm{}.", content.score->whole.notes,
                        counted(content.score->parts.size(), "part"), shift)
          : fmt::format("All {} symbols agree{}.", content.sequence.symbols.size(), shift);
  return finding;
}

}  // namespace oddnote::scanning
