#include "io/cell_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "io/json_text.hpp"
#include "io/text.hpp"

namespace oddnote::io {
namespace {

// Quoted words or numbers between brackets. `[Intro]` and `[untitled]` are no lists.
std::optional<std::vector<std::string>> bracketed_values(std::string_view cell) {
  if (!cell.starts_with('[') || !cell.ends_with(']')) return std::nullopt;
  constexpr std::string_view kBetween = ", \t\r\n";
  std::vector<std::string> values;
  for (std::size_t at = 1; (at = cell.find_first_not_of(kBetween, at)) + 1 < cell.size();) {
    const char quote = cell[at];
    if (quote != '"' && quote != '\'') {
      const std::size_t end = cell.find_first_of(", \t\r\n]", at);
      if (!parse_number(values.emplace_back(cell.substr(at, end - at)))) return std::nullopt;
      at = end;
      continue;
    }
    std::string literal = "\"";  // the same string in JSON
    for (++at; at + 1 < cell.size() && cell[at] != quote; ++at) {
      const bool escape = cell[at] == '\\';
      at += escape ? 1 : 0;
      if ((escape && cell[at] != '\'') || cell[at] == '"') literal += '\\';
      literal += cell[at];
    }
    const auto parsed = nlohmann::json::parse(literal + '"', nullptr, false);
    if (at + 1 >= cell.size() || !parsed.is_string()) return std::nullopt;
    values.push_back(parsed.get<std::string>());
    ++at;
  }
  return values;
}

std::string quoted_value(const std::string& value, char quote) {
  if (quote == '\'' && value.find_first_of("'\\\n") == value.npos) return quote + value + quote;
  return json_string(value);
}

}  // namespace

std::vector<std::string> cell_values(std::string_view cell, std::string_view separator) {
  std::vector<std::string> values;
  if (auto listed = bracketed_values(trim(cell))) {
    values = std::move(*listed);
  } else if (separator.empty()) {
    values.emplace_back(cell);
  } else {
    for (std::size_t start = 0; start < cell.size();) {
      const std::size_t end = std::min(cell.find(separator, start), cell.size());
      values.emplace_back(trim(cell.substr(start, end - start)));
      start = end + separator.size();
    }
  }
  std::erase_if(values, [](const std::string& value) { return trim(value).empty(); });
  return values;
}

std::string cell_like(std::string_view model, std::span<const std::string> values,
                      std::string_view separator) {
  if (!bracketed_values(trim(model))) {
    // The blanks around the first separator go with it.
    std::size_t begin = separator.empty() ? model.npos : model.find(separator);
    if (begin == model.npos) return fmt::format("{}", fmt::join(values, separator.empty() ? ";" : separator));
    const std::size_t end = std::min(model.find_first_not_of(' ', begin + separator.size()), model.size());
    while (begin > 0 && model[begin - 1] == ' ') --begin;
    return fmt::format("{}", fmt::join(values, model.substr(begin, end - begin)));
  }
  const std::size_t quote = model.find_first_of("\"'"), comma = model.find(',');
  std::vector<std::string> written;
  for (const std::string& value : values) {
    const bool bare = quote == model.npos && parse_number(value);
    written.push_back(bare ? value : quoted_value(value, quote == model.npos ? '"' : model[quote]));
  }
  return fmt::format("[{}]", fmt::join(written, comma == model.npos || model[comma + 1] == ' ' ? ", " : ","));
}

}  // namespace oddnote::io
