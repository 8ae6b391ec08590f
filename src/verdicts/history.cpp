#include "verdicts/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <regex>
#include <set>
#include <tuple>

#include "io/text.hpp"

namespace oddnote::verdicts {

std::vector<const Verdict*> in_force(std::span<const Verdict> verdicts) {
  std::vector<std::pair<std::int64_t, const Verdict*>> timed;
  std::int64_t latest = 0;
  for (const Verdict& verdict : verdicts) {
    latest = std::max(latest, verdict.time);
    timed.emplace_back(verdict.time == 0 ? latest : verdict.time, &verdict);
  }
  std::ranges::sort(timed);

  std::vector<const Verdict*> standing;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<std::size_t>> places;
  for (const auto& [time, verdict] : timed) {
    auto& own = places[{verdict->id, verdict->label}];
    if (verdict->action != Verdict::Action::undo) {
      own.push_back(standing.size());
      standing.push_back(verdict);
    } else if (!own.empty()) {
      standing[own.back()] = nullptr;
      own.pop_back();
    }
  }
  std::erase(standing, nullptr);
  return standing;
}

Merged merge(std::span<const Verdict> stored, std::span<const Verdict> current) {
  const auto wording = [](const Verdict& v) {
    return std::tie(v.id, v.label, v.action, v.new_label, v.content, v.kinds);
  };
  using Wording = decltype(wording(current.front()));
  std::map<Wording, std::string_view> seen;
  for (const Verdict& verdict : stored) seen.try_emplace(wording(verdict), verdict.seen);
  std::map<Wording, std::set<std::int64_t>> times;
  for (const Verdict& verdict : current) times[wording(verdict)].insert(verdict.time);

  Merged merged;
  std::ranges::copy_if(stored, std::back_inserter(merged.verdicts), [&](const Verdict& verdict) {
    return !times[wording(verdict)].contains(verdict.time);
  });
  merged.leftover = merged.verdicts.size();
  for (Verdict verdict : current) {
    if (verdict.seen.empty() && seen.contains(wording(verdict))) verdict.seen = seen[wording(verdict)];
    merged.verdicts.push_back(std::move(verdict));
  }
  return merged;
}

std::string time_text(std::int64_t time) {
  using namespace std::chrono;
  const sys_time<milliseconds> moment{milliseconds(time)};
  const year_month_day date(floor<days>(moment));
  const hh_mm_ss clock(moment - floor<days>(moment));
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", int(date.year()), unsigned(date.month()),
                     unsigned(date.day()), clock.hours().count(), clock.minutes().count(),
                     clock.seconds().count(), clock.subseconds().count());
}

std::optional<std::int64_t> parse_time(std::string_view text) {
  using namespace std::chrono;
  static const std::regex pattern(
      R"((\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d?):(\d\d)(?::(\d\d(?:\.\d{1,9})?))? ?(?:Z|([+-])(\d\d):?(\d\d)?)?)?)");
  std::match_results<std::string_view::iterator> parts;
  if (!std::regex_match(text.begin(), text.end(), parts, pattern)) return std::nullopt;
  const auto number = [&](int i) { return io::parse_number(parts.str(i)).value_or(0); };
  const year_month_day date(year(int(number(1))), month(unsigned(number(2))), day(unsigned(number(3))));
  if (!date.ok()) return std::nullopt;
  const double zone = (parts.str(7) == "-" ? -1 : 1) * (60 * number(8) + number(9));
  return milliseconds(sys_days(date).time_since_epoch()).count() +
         std::llround(1000 * (60 * (60 * number(4) + number(5) - zone) + number(6)));
}

}  // namespace oddnote::verdicts
