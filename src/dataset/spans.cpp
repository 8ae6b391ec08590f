// The stretches of their files that rows name.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "core/parallel.hpp"
#include "dataset/account.hpp"
#include "dataset/column_names.hpp"
#include "dataset/row_files.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {
namespace {

constexpr std::size_t kMeasuredFiles = 64;
constexpr double kSlackSeconds = 0.25;  // encoders pad, and tables round
constexpr double kSlackShare = 0.02;
constexpr double kToTheEnd = std::numeric_limits<double>::infinity();

struct TimeColumns {
  Column start, end, duration;

  explicit TimeColumns(const io::Table& table) {
    const auto with_unit = [&](Names words) -> Column {
      for (const std::string_view word : words) {
        for (std::size_t column = 0; column < table.header().size(); ++column) {
          std::string key = io::spelling_key(table.header()[column]);
          for (const std::string_view front : {"segment", "clip", "event"})
            key.erase(0, key.starts_with(front) ? front.size() : 0);
          if (column == start || !key.starts_with(word)) continue;
          key.erase(0, word.size() + (key.substr(word.size()).starts_with("time") ? 4 : 0));
          const Names units = {"",        "s",  "sec",  "secs",   "second",
                               "seconds", "ms", "msec", "millis", "milliseconds"};
          if (std::ranges::count(units, key) > 0) return column;
        }
      }
      return {};
    };
    start = with_unit({"start", "begin", "onset", "offset", "tstart", "tmin"});
    end = with_unit({"end", "stop", "offset", "tend", "tmax"});
    duration = with_unit({"duration", "dur"});
    // With no header, two columns of numbers in a row, the second always the greater.
    for (std::size_t column = 0; !table.has_header() && !start && column + 1 < table.header().size();
         ++column) {
      const auto rises = [&](std::size_t row) {
        return table.number(row, column) && table.number(row, column) < table.number(row, column + 1);
      };
      if (std::ranges::all_of(sample_rows(table.rows(), kMeasuredFiles), rises)) end = *(start = column) + 1;
    }
  }
};

// A number, or a time on a clock such as `1:02.5`.
std::optional<double> seconds_in(const io::Table& table, std::size_t row, Column column) {
  if (!column) return std::nullopt;
  std::string_view cell = table.cell(row, *column);
  if (cell.find(':') == cell.npos) {
    const std::string name = io::spelling_key(table.header()[*column]);
    const auto number = table.number(row, *column);
    const bool millis = name.ends_with("ms") || name.ends_with("msec") || name.find("milli") != name.npos;
    return number && std::isfinite(*number) ? std::optional(*number * (millis ? 0.001 : 1)) : std::nullopt;
  }
  double seconds = 0;
  for (std::size_t colon = 0; colon != cell.npos; cell.remove_prefix(colon + 1)) {
    const auto part = io::parse_number(cell.substr(0, colon = cell.find(':')));
    if (!part) return std::nullopt;
    seconds = 60 * seconds + *part;
  }
  return seconds;
}

std::optional<Span> span_in(const io::Table& table, const TimeColumns& times, std::size_t row) {
  const auto start = seconds_in(table, row, times.start), end = seconds_in(table, row, times.end);
  const auto duration = seconds_in(table, row, times.duration);
  if (!start && !end) return std::nullopt;
  const double from = start.value_or(0);
  return Span{from, end && *end >= 0 ? *end : duration && *duration > 0 ? from + *duration : kToTheEnd};
}

// How many of the measured rows name a stretch inside their file, and how many say that it is the whole of
// it.
struct Votes {
  std::size_t inside = 0, whole = 0, beyond = 0;
};

Votes vote(std::span<const std::optional<Span>> spans, std::span<const std::size_t> rows,
           std::span<const double> lengths, double scale) {
  Votes votes;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!spans[rows[i]] || lengths[i] == 0) continue;
    const double start = scale * spans[rows[i]]->start,
                 end = std::isinf(spans[rows[i]]->end) ? lengths[i] : scale * spans[rows[i]]->end;
    const double slack = kSlackSeconds + kSlackShare * std::min(lengths[i], end - start);
    ++(std::abs(end - start - lengths[i]) <= slack       ? votes.whole
       : start < lengths[i] && end <= lengths[i] + slack ? votes.inside
                                                         : votes.beyond);
  }
  return votes;
}

}  // namespace

bool has_times(const io::Table& table) {
  const TimeColumns times(table);
  return table.has_header() && times.start && (times.end || times.duration);
}

void add_spans(const io::Table& table, const Schema& schema, const std::filesystem::path& top,
               const Formats& formats, Dataset& dataset) {
  const TimeColumns times(table);
  if (const Column counted =
          first_called(table, {"startsample", "startsamples", "startframe", "samplestart", "framestart"});
      counted && !times.start) {
    std::set<std::filesystem::path> files;
    for (const Item& item : dataset.items) files.insert(item.location().name());
    if (files.size() < table.rows())
      throw Error(fmt::format("its rows name stretches by {}; give them in seconds, as 'start' and 'end'",
                              column_in_words(table, *counted)));
  }
  if (!times.start) return;
  std::vector<std::optional<Span>> spans(table.rows());
  std::map<std::filesystem::path, std::vector<double>> starts;
  std::vector<std::size_t> timed;
  for (std::size_t row = 0; row < spans.size(); ++row) {
    spans[row] = span_in(table, times, row);
    if (!spans[row] || !dataset.items[row].fault.empty()) continue;
    starts[dataset.items[row].location().name()].push_back(spans[row]->start);
    timed.push_back(row);
  }
  for (auto& [file, own] : starts) std::ranges::sort(own);
  const bool shared =
      std::ranges::any_of(starts, [](const auto& file) { return file.second.front() != file.second.back(); });
  if (!shared && !times.end && !times.duration) return;

  std::vector<std::size_t> rows = sample_rows(timed.size(), kMeasuredFiles);
  std::vector<double> lengths(rows.size());
  parallel_for(rows.size(), [&](std::size_t i) {
    rows[i] = timed[rows[i]];
    lengths[i] = formats.header(dataset.items[rows[i]].location()).seconds;
  });
  Votes votes = vote(spans, rows, lengths, 1);
  const double scale = shared && votes.beyond > votes.inside + votes.whole ? 0.001 : 1;
  if (scale != 1) votes = vote(spans, rows, lengths, scale);
  const std::string columns = column_in_words(table, *times.start);
  if (shared && votes.inside == 0 &&
      formats.by_name(dataset.items[timed[0]].location().name()) != Music::audio)
    throw Error(fmt::format("its rows name stretches by {}, and only audio can be cut", columns));
  if (!shared && votes.inside <= votes.whole + votes.beyond) {
    explain_absence(dataset, Aspect::spans,
                    fmt::format("by the files' lengths, {} only tells where they were cut from", columns));
    return;
  }
  if (scale != 1 && votes.beyond > votes.inside)
    throw Error(fmt::format("the times in {} lie past the end of their files, as seconds and as milliseconds",
                            columns));

  for (const std::size_t row : timed) {
    Item& item = dataset.items[row];
    Span span = *spans[row];
    const auto& own = starts[item.location().name()];
    const auto next = std::ranges::upper_bound(own, span.start);
    if (!times.end && !times.duration && next != own.end()) span.end = *next;
    span = {scale * span.start, scale * span.end};
    if (span.start < 0 || span.end <= span.start)
      item.fault = fmt::format("row {} ends at or before its start, or starts below 0", row + 1);
    item.within.span = span;
    const bool has_own_id =
        schema.id && schema.id != schema.path && !io::trim(table.cell(row, *schema.id)).empty();
    if (!has_own_id)
      item.id += fmt::format("@{:.10g}-{}", span.start,
                             std::isinf(span.end) ? "" : fmt::format("{:.10g}", span.end));
    if (std::ranges::count(item.groups, "recording", &Membership::grouping) == 0)
      item.groups.push_back({"recording", item.location().name().lexically_proximate(top)});
  }
  explain(dataset, Aspect::spans, fmt::format("from {}{}", columns, scale == 1 ? "" : ", in milliseconds"));
  dataset.origins.push_back({Aspect::groups, "recording by file"});
}

}  // namespace oddnote::dataset
