// Writes a report as JSON, straight into text: a tree of it would take ten times the memory.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/parallel.hpp"
#include "io/json_text.hpp"
#include "oddnote/version.hpp"
#include "report/stored.hpp"
#include "report/stored/fields.hpp"
#include "report/tables.hpp"

namespace oddnote::report {
namespace {

template <class T>
bool holds_default(const T& value) {
  if constexpr (Optional<T>)
    return !value.has_value();
  else if constexpr (Text<T> || List<T>)
    return value.empty();
  else
    return value == T{};
}

// With a point, so that no reader takes it for an integer.
std::string json_number(double value, const std::string& digits) {
  if (!std::isfinite(value)) return "null";
  return digits.find_first_of(".e") == digits.npos ? digits + ".0" : digits;
}

std::string json_rounded(double value, double steps) {
  return json_number(value, fmt::to_string(std::round(value * steps) / steps));
}

template <class T>
std::string json_of(const T& value) {
  if constexpr (Is<T, Kind>)
    return io::json_string(kind_name(value));
  else if constexpr (Is<T, Medium>)
    return io::json_string(medium_name(value));
  else if constexpr (Is<T, Verdict::Action>)
    return io::json_string(action_name(value));
  else if constexpr (Is<T, std::filesystem::path>)
    return io::json_string(value.native());
  else if constexpr (Is<T, std::string>)
    return io::json_string(value);
  else if constexpr (Is<T, Span>)  // to the microsecond, however long the recording
    return fmt::format(R"({{"start":{},"end":{}}})", json_rounded(value.start, 1e6),
                       json_rounded(value.end, 1e6));
  else if constexpr (Is<T, float>)
    return json_rounded(value, 1e4);  // a place on the map
  else if constexpr (Is<T, double>)
    return json_number(value, fmt::format("{:.6g}", value));
  else if constexpr (std::is_integral_v<T>)
    return fmt::to_string(value);
  else if constexpr (Optional<T>)
    return value ? json_of(*value) : "null";
  else if constexpr (List<T>) {
    std::string text = "[";
    for (const auto& element : value) text.append(text.size() > 1 ? "," : "").append(json_of(element));
    return text += ']';
  } else {
    std::string text = "{";
    each_field(value, [&](std::string_view key, const auto& member, bool always = false) {
      if (always || !holds_default(member))
        text.append(text.size() > 1 ? ",\"" : "\"").append(key).append("\":").append(json_of(member));
    });
    return text += '}';
  }
}

// An element to a line.
template <class Element>
void append_list(std::string& text, std::string_view key, const std::vector<Element>& list,
                 const auto& to_json) {
  constexpr std::size_t kLinesAtOnce = 2048;
  text += fmt::format(",\n\"{}\":[", key);
  for (std::size_t first = 0; first < list.size(); first += kLinesAtOnce) {
    std::vector<std::string> lines(std::min(kLinesAtOnce, list.size() - first));
    parallel_for(lines.size(), [&](std::size_t i) { lines[i] = to_json(list[first + i]); });
    for (std::size_t i = 0; i < lines.size(); ++i)
      text.append(first + i == 0 ? "\n" : ",\n").append(lines[i]);
  }
  text += ']';
}

// An open object with all but the items.
std::string stored_head(const Report& report) {
  std::vector<std::string> options, counts;
  for (const auto& [name, value] : report.options) options.push_back(json_of(name) + ':' + json_of(value));
  for (int kind = 0; kind < kKindCount; ++kind)
    counts.push_back(json_of(Kind(kind)) + ':' +
                     json_of(std::ranges::count(report.findings, Kind(kind), &Finding::kind)));
  std::string text =
      fmt::format(R"({{
"program":"oddnote","program_version":"{}","format_version":{},
"input":{},
"source":{},
"method":{},"seed":{},"options":{{{}}},
"counts":{{{}}})",
                  version(), kReportFormat, json_of(report.input), json_of(report.source),
                  json_of(report.method), report.seed, fmt::join(options, ","), fmt::join(counts, ","));
  if (report.wrong_share) {
    text += fmt::format(",\n\"wrong_share\":{},\n\"review\":{}", json_of(*report.wrong_share),
                        json_of(report.review));
  }
  append_list(text, "accuracy", report.accuracy, json_of<LabelAccuracy>);
  append_list(text, "raters", report.raters, json_of<RaterResult>);
  append_list(text, "account", report.account, json_of<std::string>);
  append_list(text, "notes", report.notes, json_of<std::string>);
  append_list(text, "findings", report.findings, json_of<Finding>);
  append_list(text, "labels", report.labels, [&](const LabelResult& label) {
    std::string line = json_of(label);
    if (label.consensus)
      line.insert(line.size() - 1,
                  ",\"consensus\":" + json_of(sequence_text(*label.consensus, report.vocabulary)));
    return line;
  });
  append_list(text, "references", report.references, json_of<ReferenceResult>);
  append_list(text, "proofs", report.proofs, json_of<Proof>);
  append_list(text, "verdicts", report.verdicts, json_of<Verdict>);
  return text;
}

}  // namespace

std::string report_json(const Report& report) {
  std::string text = stored_head(report);
  append_list(text, "items", report.items, json_of<ItemResult>);
  return std::move(text += "\n}\n");
}

std::string columnar_json(const Report& report, std::span<const std::string_view> skipped) {
  std::vector<std::string_view> names;
  const ItemResult any;
  each_field(any, [&](std::string_view name, const auto&, bool = false) { names.push_back(name); });
  std::vector<char> filled(names.size());
  for (const ItemResult& item : report.items) {
    std::size_t place = 0;
    each_field(item, [&](std::string_view, const auto& member, bool = false) {
      filled[place++] |= holds_default(member) ? 0 : 1;
    });
  }
  std::vector<std::string> columns(names.size());
  parallel_for(names.size(), [&](std::size_t column) {
    if (filled[column] == 0 || std::ranges::count(skipped, names[column]) > 0) return;
    std::string& cells = columns[column] = fmt::format("\"{}\":[", names[column]);
    for (const ItemResult& item : report.items) {
      std::size_t place = 0;
      each_field(item, [&](std::string_view, const auto& member, bool = false) {
        if (place++ == column) cells.append(holds_default(member) ? "null" : json_of(member)).append(",");
      });
    }
    cells.back() = ']';
  });
  std::erase(columns, "");
  std::string text = stored_head(report) + ",\n\"items\":{";
  for (std::size_t c = 0; c < columns.size(); ++c)
    text.append(c == 0 ? "" : ",\n").append(std::exchange(columns[c], {}));
  return std::move(text += "}}");
}

std::string checked_json(std::span<const Checked> results) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const Checked& result : results) {
    Json& item = list.emplace_back(Json::parse(json_of(result.item)));
    item.erase("rows");
    item["verdict"] = result.verdict;
    if (!result.likeliest.empty()) item["likeliest"] = Json::parse(json_of(result.likeliest));
    item["findings"] = Json::parse(json_of(result.findings));
  }
  return list.dump(1) + '\n';
}

}  // namespace oddnote::report
