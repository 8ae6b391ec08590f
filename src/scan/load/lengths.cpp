#include "scan/load/lengths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/wording.hpp"
#include "dataset/listing.hpp"

namespace oddnote::scanning {
namespace {

// Encoders pad, and tables round. A score leaves out the silence and the reverberation around a performance.
constexpr double kPaddingSeconds = 0.2, kPaddingShare = 0.02;
constexpr double kRoundingSeconds = 1;
constexpr double kPerformanceSeconds = 3, kPerformanceShare = 0.1;

std::optional<double> heard_seconds(const Entry& entry) {
  const auto length = entry.item.declared_seconds > 0 ? length_of(entry.content) : std::nullopt;
  return length && length->of == Length::Of::sound ? std::optional(length->seconds) : std::nullopt;
}

// How a table gives its durations: a column with no unit in its name may hold milliseconds or samples.
struct DurationScale {
  std::optional<double> unit = 1;  // in seconds; none for a sample
  double rounding = 0;

  double declared(const Entry& entry) const {
    return entry.item.declared_seconds *
           unit.value_or(1.0 / std::max(entry.content.clip->info.sample_rate, 1));
  }
  bool agrees(const Entry& entry, double seconds) const {
    return std::abs(declared(entry) - seconds) <= rounding + kPaddingSeconds + kPaddingShare * seconds;
  }
};

DurationScale scale_of(std::span<const Entry> items) {
  const auto is_whole = [](const Entry& entry) {
    return entry.item.declared_seconds == std::round(entry.item.declared_seconds);
  };
  const DurationScale seconds{1, std::ranges::all_of(items, is_whole) ? kRoundingSeconds : 0},
      milliseconds{0.001}, samples{std::nullopt};
  const auto agreeing = [&](const DurationScale& scale) {
    return std::ranges::count_if(items, [&](const Entry& entry) {
      const auto heard = heard_seconds(entry);
      return heard && scale.agrees(entry, *heard);
    });
  };
  const DurationScale& finer = agreeing(samples) > agreeing(milliseconds) ? samples : milliseconds;
  return 2 * agreeing(seconds) < agreeing(finer) ? finer : seconds;
}

std::optional<Finding> impossible_times(const Entry& entry) {
  const auto& timeline = entry.content.timeline;
  if (!timeline || entry.content.sequence.alphabet != Alphabet::chords) return std::nullopt;
  const auto finding = [&](std::string reason) {
    return finding_on(entry.item, entry.item.labels, RuleId::damage_bad_times, std::move(reason));
  };
  if (timeline->backwards_at)
    return finding(fmt::format("its times run backwards at {}", clock_time(*timeline->backwards_at)));
  const double declared = timeline->declared_length.value_or(0);
  if (declared <= 0 || fits_recording({Length::Of::annotation, timeline->end}, declared)) return std::nullopt;
  return finding(fmt::format("it runs to {}, but declares a recording of {}", clock_time(timeline->end),
                             clock_time(declared)));
}

// The files of a WebDataset sample are its row. Each is compared with the longest recording among them.
void compare_samples(std::span<const Entry> items, LengthChecks& checks) {
  std::unordered_map<std::string_view, const Entry*> longest;
  for (const Entry& entry : items) {
    const std::string_view key = entry.item.group(dataset::kSampleGrouping);
    if (key.empty() || !entry.content.clip || !length_of(entry.content)) continue;
    const Entry*& held = longest[key];
    if (held == nullptr || held->content.clip->info.seconds < entry.content.clip->info.seconds) held = &entry;
  }
  for (const Entry& entry : items) {
    const auto found = longest.find(entry.item.group(dataset::kSampleGrouping));
    const auto length = found == longest.end() ? std::nullopt : length_of(entry.content);
    if (!length || found->second == &entry) continue;
    const double seconds = found->second->content.clip->info.seconds;
    checks.add("the files of samples", fits_recording(*length, seconds), [&] {
      return length_finding(entry.item, entry.item.id, *length, found->second->item.id, seconds);
    });
  }
}

}  // namespace

Finding length_finding(const Item& item, std::string_view file, const Length& length,
                       std::string_view recording, double seconds) {
  const bool annotates = length.of == Length::Of::annotation;
  Finding finding =
      finding_on(item, item.labels, annotates ? RuleId::damage_bad_times : RuleId::damage_length_mismatch,
                 fmt::format("the {} {} {} {}, but the recording {} lasts {}",
                             annotates ? "annotation" : "file", file, annotates ? "runs to" : "lasts",
                             clock_time(length.seconds), recording, clock_time(seconds)));
  finding.score = std::abs(length.seconds - seconds) / std::max(length.seconds, seconds);
  return finding;
}

std::optional<Length> length_of(const Content& content) {
  if (content.clip)
    return content.clip->info.cut_short
               ? std::nullopt
               : std::optional(Length{Length::Of::sound, content.clip->info.seconds});
  if (!content.timeline || content.fault) return std::nullopt;
  return Length{content.score ? Length::Of::score : Length::Of::annotation, content.timeline->end};
}

bool fits_recording(const Length& length, double seconds) {
  const double excess = length.seconds - seconds;
  if (length.of == Length::Of::annotation) return excess <= kRoundingSeconds + kPaddingShare * seconds;
  if (length.of == Length::Of::score)
    return std::abs(excess) <= kPerformanceSeconds + kPerformanceShare * seconds;
  return std::abs(excess) <= kPaddingSeconds + kPaddingShare * seconds;
}

void LengthChecks::add(const std::string& name, bool agree, const std::function<Finding()>& finding) {
  Tally& tally = tallies_[name];
  if (agree) {
    ++tally.agreeing;
  } else {
    tally.findings.push_back(finding());
  }
}

Remarks LengthChecks::remarks() && {
  Remarks remarks;
  for (auto& [name, tally] : tallies_) {
    const std::size_t failed = tally.findings.size();
    if (failed <= std::max<std::size_t>(tally.agreeing, 1)) {
      std::ranges::move(tally.findings, std::back_inserter(remarks.findings));
      continue;
    }
    remarks.notes.push_back(
        fmt::format("The lengths of {} differ from those of the recordings in {} of {} cases. They seem "
                    "not meant to agree, so none is a finding.",
                    name, failed, failed + tally.agreeing));
  }
  return remarks;
}

Remarks check_declared_lengths(std::span<const Entry> items) {
  const DurationScale scale = scale_of(items);
  LengthChecks checks;
  Remarks remarks;
  for (const Entry& entry : items) {
    if (auto finding = impossible_times(entry)) remarks.findings.push_back(std::move(*finding));
    const auto heard = heard_seconds(entry);
    if (!heard) continue;
    const Item& item = entry.item;
    checks.add("the rows", scale.agrees(entry, *heard), [&, seconds = *heard] {
      const double declared = scale.declared(entry);
      Finding finding = finding_on(
          item, item.labels, RuleId::damage_length_mismatch,
          fmt::format("it lasts {}, but its row says {}", clock_time(seconds), clock_time(declared)));
      finding.score = 1 - std::min(seconds, declared) / std::max(seconds, declared);
      return finding;
    });
  }
  compare_samples(items, checks);
  remarks.add(std::move(checks).remarks());
  return remarks;
}

}  // namespace oddnote::scanning
