#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/wording.hpp"
#include "scan/findings/findings.hpp"

namespace oddnote::scanning {
namespace {

bool is_lossless(const StreamInfo& info) {
  return info.codec.starts_with("pcm") || info.codec == "flac" || info.codec == "alac" ||
         info.codec == "wavpack";
}

// Which of several copies to keep: the larger wins, field by field.
auto worth(const Entry& entry, const Standing& standing, bool damaged, bool excerpt) {
  std::error_code ignored;
  const bool link = std::filesystem::is_symlink(entry.item.file, ignored);  // it breaks if its target goes
  const StreamInfo info = entry.content.clip ? entry.content.clip->info : StreamInfo{};
  const auto name_length = static_cast<long>(entry.item.id.size());  // "a.wav" came before "a (1).wav"
  return std::tuple(!entry.upload, !damaged, !excerpt, !link, std::lround(info.seconds), !standing.flagged,
                    !entry.labels().empty(), info.sample_rate, is_lossless(info),
                    -std::lround(10 * standing.score), -name_length);
}

std::vector<double> merits(const Analysis& analysis, std::span<const Standing> standings) {
  std::vector<bool> matched(analysis.entries.size());
  std::vector<bool> excerpt(matched.size());
  for (const auto& match : analysis.repeats) {
    matched[match.a] = matched[match.b] = true;
    if (match.cause == detect::repeat_cause::kExcerpt) excerpt[match.a] = true;
  }
  std::vector<std::pair<decltype(worth(Entry{}, {}, false, false)), std::size_t>> ranked;
  for (std::size_t i = 0; i < matched.size(); ++i) {
    if (matched[i])
      ranked.emplace_back(worth(analysis.entries[i], standings[i], analysis.damage.damaged[i], excerpt[i]),
                          matched.size() - i);
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<double> merit(matched.size());
  for (std::size_t rank = 0; rank < ranked.size(); ++rank)
    merit[matched.size() - ranked[rank].second] = static_cast<double>(rank + 1);
  return merit;
}

bool is_same_file(const Entry& a, const Entry& b) {
  std::error_code ignored;
  return a.content.clip && b.content.clip && a.content.hash == b.content.hash &&
         a.item.within == b.item.within && !std::filesystem::is_symlink(a.item.file, ignored) &&
         std::filesystem::canonical(a.item.file, ignored) == std::filesystem::canonical(b.item.file, ignored);
}

std::string repeat_reason(const std::string& cause, const Entry& copy, const std::string& keeper) {
  if (cause == "same-file")
    return fmt::format("The very file that {} names: remove the row, not the file.", keeper);
  if (cause == "identical") return fmt::format("A copy of {}, byte for byte.", keeper);
  if (cause == "same-sound") return fmt::format("The same sound as {}, saved another way.", keeper);
  if (cause == "excerpt") return fmt::format("An excerpt of {}.", keeper);
  if (cause == "overlap")
    return fmt::format("Part of it is also in {}; each has sound that the other lacks.", keeper);
  if (cause == "transposed")
    return fmt::format("The same {} as {}, in another key.",
                       copy.content.medium == Medium::chords ? "chords" : "melody", keeper);
  if (cause == "near-equal") return fmt::format("Nearly the same numbers as {}.", keeper);
  if (copy.content.clip) return fmt::format("The same recording as {}, altered.", keeper);
  return fmt::format("The same {} as {}.", copy.content.has_sequence() ? "sequence" : "numbers", keeper);
}

void add_match_evidence(const detect::Match& match, const Entry& copy, Finding& finding) {
  if (copy.content.clip) {
    finding.span = match.overlap;
    finding.offset = match.offset;
    finding.evidence = fmt::format(
        "From {} to {} it lines up with the other from {} on; similarity {:.2f}",
        clock_time(match.overlap.start), clock_time(match.overlap.end),
        clock_time(std::max(0.0, match.offset + match.speed * match.overlap.start)), match.similarity);
    const double faster = 100 * (match.speed - 1);
    if (std::abs(faster) >= 0.3)
      finding.evidence +=
          fmt::format("; it is {:.1f}% {}", std::abs(faster), faster > 0 ? "faster" : "slower");
    finding.evidence += '.';
  } else if (!copy.content.has_sequence()) {
    finding.evidence = fmt::format("Similarity {:.4f}.", match.similarity);
  } else {
    const std::string shift =
        match.offset == 0 ? "" : fmt::format(" after a shift of {:+.0f} semitones", match.offset);
    finding.evidence = fmt::format("All {} symbols agree{}.", copy.content.sequence.symbols.size(), shift);
  }
}

}  // namespace

std::vector<Finding> repeat_findings(const Analysis& analysis, std::span<const Standing> standings) {
  std::vector<Finding> findings;
  for (const detect::Copy& found : detect::choose_keepers(analysis.repeats, merits(analysis, standings))) {
    const Entry &copy = analysis.entries[found.item], &keeper = analysis.entries[found.keeper];
    const bool conflict =
        copy.labels() != keeper.labels() && !copy.labels().empty() && !keeper.labels().empty();
    // Versions of one tune often agree note for note. That is counted per label, and raised only for an
    // upload.
    if (!copy.content.clip && copy.content.has_sequence() && !copy.upload && !copy.labels().empty() &&
        !conflict)
      continue;

    const std::string cause = is_same_file(copy, keeper) ? "same-file"
                              : copy.content.clip && copy.content.hash == keeper.content.hash
                                  ? "identical"
                                  : found.match.cause;
    Finding finding = copy.finding(Kind::repeat, cause, repeat_reason(cause, copy, keeper.item.id));
    finding.other_id = keeper.item.id;
    finding.score = found.match.similarity;
    add_match_evidence(found.match, copy, finding);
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
