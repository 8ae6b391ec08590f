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
auto worth(const Entry& entry, const Standing& standing, bool excerpt) {
  std::error_code ignored;
  const bool link = std::filesystem::is_symlink(entry.item.file, ignored);  // it breaks if its target goes
  const StreamInfo info = entry.clip ? entry.clip->info : StreamInfo{};
  const auto name_length = static_cast<long>(entry.item.id.size());  // "a.wav" came before "a (1).wav"
  return std::tuple(!entry.upload, !entry.damaged, !excerpt, !link, std::lround(info.seconds),
                    !standing.flagged, !entry.item.labels.empty(), info.sample_rate, is_lossless(info),
                    -std::lround(10 * standing.score), -name_length);
}

std::vector<double> merits(const Collection& collection, std::span<const Standing> standings) {
  std::vector<bool> matched(collection.entries.size());
  std::vector<bool> excerpt(matched.size());
  for (const auto& match : collection.matches) {
    matched[match.a] = matched[match.b] = true;
    if (match.cause == detect::repeat_cause::kExcerpt) excerpt[match.a] = true;
  }
  std::vector<std::pair<decltype(worth(Entry{}, {}, false)), std::size_t>> ranked;
  for (std::size_t i = 0; i < matched.size(); ++i) {
    if (matched[i])
      ranked.emplace_back(worth(collection.entries[i], standings[i], excerpt[i]), matched.size() - i);
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<double> merit(matched.size());
  for (std::size_t rank = 0; rank < ranked.size(); ++rank)
    merit[matched.size() - ranked[rank].second] = static_cast<double>(rank + 1);
  return merit;
}

bool is_same_file(const Entry& a, const Entry& b) {
  std::error_code ignored;
  return a.clip && b.clip && a.content == b.content && !std::filesystem::is_symlink(a.item.file, ignored) &&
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
                       copy.medium == Medium::chords ? "chords" : "melody", keeper);
  if (cause == "near-equal") return fmt::format("Nearly the same numbers as {}.", keeper);
  if (copy.clip) return fmt::format("The same recording as {}, altered.", keeper);
  return fmt::format("The same {} as {}.", copy.has_sequence() ? "sequence" : "numbers", keeper);
}

void add_match_evidence(const detect::Match& match, const Entry& copy, Finding& finding) {
  if (copy.clip) {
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
  } else if (!copy.has_sequence()) {
    finding.evidence = fmt::format("Similarity {:.4f}.", match.similarity);
  } else {
    const std::string shift =
        match.offset == 0 ? "" : fmt::format(" after a shift of {:+.0f} semitones", match.offset);
    finding.evidence = fmt::format("All {} symbols agree{}.", copy.sequence.symbols.size(), shift);
  }
}

}  // namespace

void report_repeats(const Collection& collection, std::span<const Standing> standings, Report& report) {
  for (const detect::Copy& found :
       detect::choose_keepers(collection.matches, merits(collection, standings))) {
    const Entry &copy = collection.entries[found.item], &keeper = collection.entries[found.keeper];
    const bool conflict =
        copy.item.labels != keeper.item.labels && !copy.item.labels.empty() && !keeper.item.labels.empty();
    // Versions of one tune often agree note for note. That is counted per label, and raised only for an
    // upload.
    if (!copy.clip && copy.has_sequence() && !copy.upload && !copy.item.labels.empty() && !conflict) continue;

    const std::string cause = is_same_file(copy, keeper)                    ? "same-file"
                              : copy.clip && copy.content == keeper.content ? "identical"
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
    report.findings.push_back(std::move(finding));
  }
}

}  // namespace oddnote::scanning
