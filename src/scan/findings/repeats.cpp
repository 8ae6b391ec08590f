#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/wording.hpp"
#include "scan/findings/keepers.hpp"
#include "scan/findings/piece_repeats.hpp"

namespace oddnote::scanning {
namespace {

bool is_same_file(const Entry& a, const Entry& b) {
  std::error_code ignored;
  return (a.content.clip || a.content.whole_file) && a.content.hash == b.content.hash &&
         a.item.within == b.item.within && !std::filesystem::is_symlink(a.item.file, ignored) &&
         std::filesystem::canonical(a.item.file, ignored) == std::filesystem::canonical(b.item.file, ignored);
}

std::string repeat_reason(const std::string& cause, const detect::Match& match, const Entry& copy,
                          const std::string& keeper) {
  if (cause == "same-file")
    return fmt::format("The very file that {} names: remove the row, not the file.", keeper);
  if (cause == "identical") return fmt::format("A copy of {}, byte for byte.", keeper);
  if (cause == "same-sound") return fmt::format("The same sound as {}, saved another way.", keeper);
  if (cause == "excerpt") return fmt::format("An excerpt of {}.", keeper);
  if (cause == "overlap")
    return fmt::format("Part of it is also in {}; each has sound that the other lacks.", keeper);
  if (cause == "variant") return fmt::format("From the same source as {}, but {}.", keeper, match.difference);
  if (cause == "near-equal") return fmt::format("Nearly the same numbers as {}.", keeper);
  if (copy.content.clip) return fmt::format("The same recording as {}, altered.", keeper);
  return fmt::format("The same numbers as {}.", keeper);
}

void add_match_evidence(const detect::Match& match, const Entry& copy, Finding& finding) {
  if (copy.content.clip) {
    const bool localised = match.differing != Span{};
    finding.span = localised ? match.differing : match.overlap;
    finding.offset = match.offset;
    finding.evidence = fmt::format(
        "From {} to {} it lines up with the other from {} on; similarity {:.2f}",
        clock_time(match.overlap.start), clock_time(match.overlap.end),
        clock_time(std::max(0.0, match.offset + match.speed * match.overlap.start)), match.similarity);
    const double faster = 100 * (match.speed - 1);
    if (std::abs(faster) >= 0.3)
      finding.evidence +=
          fmt::format("; it is {:.1f}% {}", std::abs(faster), faster > 0 ? "faster" : "slower");
    if (localised)
      finding.evidence += fmt::format("; they differ from {} to {}", clock_time(match.differing.start),
                                      clock_time(match.differing.end));
    finding.evidence += '.';
  } else {
    finding.evidence = fmt::format("Similarity {:.4f}.", match.similarity);
  }
}

}  // namespace

std::vector<Finding> repeat_findings(const Analysis& analysis, std::span<const Standing> standings,
                                     const Options& options) {
  std::vector<Finding> findings;
  for (const detect::Copy& found : find_copies(analysis, standings, options)) {
    const Entry &copy = analysis.entries[found.item], &keeper = analysis.entries[found.keeper];
    const bool conflict =
        copy.labels() != keeper.labels() && !copy.labels().empty() && !keeper.labels().empty();
    const std::string cause = is_same_file(copy, keeper) ? "same-file"
                              : copy.content.clip && copy.content.hash == keeper.content.hash
                                  ? "identical"
                                  : found.match.cause;
    Finding finding =
        copy.finding(Kind::repeat, cause, repeat_reason(cause, found.match, copy, keeper.item.id));
    if (!copy.content.is_notation()) {
      add_match_evidence(found.match, copy, finding);
    } else if (cause != "same-file") {
      std::optional<Finding> raised = piece_repeat_finding(copy, keeper, found.match);
      if (!raised) continue;
      finding = std::move(*raised);
    }
    finding.other_id = keeper.item.id;
    finding.score = found.match.similarity;
    if (conflict) {
      finding.other_label = keeper.label();
      finding.reason +=
          fmt::format(" Their labels conflict: '{}' here, '{}' there.", finding.label, finding.other_label);
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace oddnote::scanning
