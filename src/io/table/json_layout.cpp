// JSON as a table: a list of objects, objects under keys, either of them under one key, or an object to a
// line. No JSON library tells where a value lay, which an export needs to leave the rest alone.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "io/table/records.hpp"
#include "oddnote/error.hpp"

namespace oddnote::io {
namespace {

constexpr std::string_view kJsonBlanks = " \t\r\n";
constexpr std::size_t kMostLists = 16;        // more keys are those of rows
constexpr std::size_t kDeepestColumn = 3;     // objects below that stay text
constexpr std::size_t kMostCellsPerByte = 4;  // rows with no keys in common would fill rows times keys cells

struct Member {
  TextRange whole;  // with its key
  TextRange key;    // with its quotes; empty in a list
  TextRange value;
};

class JsonReader {
 public:
  explicit JsonReader(std::string_view text) : text_(text) {}

  Layout read() {
    const TextRange first = value_at(0);
    if (past_blanks(first.end) == text_.size() && add_rows_of(first)) {
      layout_.format = TableFormat::json;
      return std::move(layout_);
    }
    layout_.format = TableFormat::json_lines;
    for (std::size_t at = first.begin; at < text_.size();) {
      const TextRange value = value_at(at);
      if (!is_object(value)) refuse(value.begin);
      at = past_blanks(value.end);
      add_row({.whole = {value.begin, std::uint32_t(at)}, .value = value});
    }
    return std::move(layout_);
  }

 private:
  char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  std::string_view slice(TextRange range) const { return text_.substr(range.begin, range.end - range.begin); }
  std::size_t past_blanks(std::size_t at) const {
    return std::min(text_.find_first_not_of(kJsonBlanks, at), text_.size());
  }

  [[noreturn]] void refuse(std::size_t offset) const {
    throw Error(fmt::format("its JSON is broken or cut short in line {}",
                            std::ranges::count(text_.substr(0, offset), '\n') + 1));
  }

  std::size_t past_string(std::size_t begin) const {
    for (std::size_t i = begin + 1; i < text_.size(); i += text_[i] == '\\' ? 2 : 1) {
      if (text_[i] == '"') return i + 1;
    }
    refuse(begin);
  }

  TextRange value_at(std::size_t offset) const {
    const std::size_t begin = past_blanks(offset);
    std::size_t end = begin, depth = 0;
    do {
      const char c = at(end);
      if (c == '\0' || (depth == 0 && (c == ']' || c == '}' || c == ',' || c == ':'))) refuse(end);
      depth += c == '[' || c == '{' ? 1 : 0;
      if (depth == 0 && c != '"') {
        end = std::min(text_.find_first_of(",]} \t\r\n", end), text_.size());
      } else {
        end = c == '"' ? past_string(end) : end + 1;
      }
      depth -= c == ']' || c == '}' ? 1 : 0;
    } while (depth > 0);
    return {std::uint32_t(begin), std::uint32_t(end)};
  }

  bool is_object(TextRange value) const { return at(value.begin) == '{'; }
  bool is_list(TextRange value) const { return at(value.begin) == '['; }

  std::vector<Member> members_of(TextRange container) const {
    std::vector<Member> members;
    for (std::size_t next = past_blanks(container.begin + 1); next + 1 < container.end;) {
      Member member{.value = value_at(next)};
      if (is_object(container)) {
        const std::size_t colon = past_blanks(member.value.end);
        if (at(next) != '"' || at(colon) != ':') refuse(colon);
        member.key = std::exchange(member.value, value_at(colon + 1));
      }
      member.whole = {std::uint32_t(next), member.value.end};
      members.push_back(member);
      next = past_blanks(member.value.end);
      if (next + 1 < container.end && at(next) != ',') refuse(next);
      next = past_blanks(next + 1);
    }
    return members;
  }

  std::string string_in(TextRange quoted) const {
    const std::string_view raw = slice(quoted);
    if (raw.find('\\') == raw.npos) return std::string(raw.substr(1, raw.size() - 2));
    const auto parsed = nlohmann::json::parse(raw, nullptr, false);
    if (!parsed.is_string()) refuse(quoted.begin);
    return parsed.get<std::string>();
  }

  bool holds_objects(TextRange value) const {
    if (!is_list(value) && !is_object(value)) return false;
    const auto members = members_of(value);
    return !members.empty() &&
           std::ranges::all_of(members, [&](const Member& m) { return is_object(m.value); });
  }

  // False if the value is a single row. Rows under one key take most of the text, and outnumber their
  // siblings.
  bool add_rows_of(TextRange root) {
    std::vector<Member> rows = members_of(root);
    if (is_object(root) && !rows.empty()) {
      const auto is_row_list = [&](const Member& m) { return is_list(m.value) && holds_objects(m.value); };
      if (rows.size() > 1 && rows.size() <= kMostLists && std::ranges::all_of(rows, is_row_list) &&
          have_like_rows(rows)) {
        for (const Member& list : rows) add_list(list);
        return true;
      }
      const auto length = [](const Member& m) { return m.value.end - m.value.begin; };
      const Member largest = *std::ranges::max_element(rows, {}, length);
      const auto same_type = [&](const Member& m) {
        return is_object(m.value) == is_object(largest.value) && is_list(m.value) == is_list(largest.value);
      };
      const bool uniform = rows.size() > 1 && std::ranges::all_of(rows, same_type);
      if (holds_objects(largest.value) && (!uniform || 2 * length(largest) > root.end - root.begin)) {
        rows = members_of(largest.value);
      } else if (!uniform && !holds_objects(root)) {
        return false;
      }
    }
    if (rows.size() > 1 && rows[0].key.end > 0 && is_object(rows[0].value)) {
      const auto cells = members_of(rows[0].value);
      if (cells.size() > rows.size() && slice(cells[0].key) == R"("0")")
        throw Error(
            "its JSON has an object for each column; save one for each row, as pandas does with "
            "orient='records'");
    }
    for (const Member& row : rows) add_row(row);
    layout_.list_ends = {rows.size()};
    return true;
  }

  bool have_like_rows(const std::vector<Member>& lists) const {
    const auto keys = [&](const Member& list) {
      std::vector<std::string_view> names;
      for (const Member& cell : members_of(members_of(list.value)[0].value)) names.push_back(slice(cell.key));
      return names;
    };
    return std::ranges::all_of(lists, [&](const Member& list) { return keys(list) == keys(lists[0]); });
  }

  // As in `{"train": [...], "test": [...]}`. The key is a cell of each row, but lies in none.
  void add_list(const Member& list) {
    Records& records = layout_.records;
    for (const Member& row : members_of(list.value)) {
      add_cell("list", list.key);
      const auto index = static_cast<std::uint32_t>(records.first.back() + columns_.at("list"));
      records.cells[index] = {};
      records.unescaped[index] = string_in(list.key);
      add_row(row);
    }
    layout_.list_ends.push_back(records.rows.size());
  }

  void add_row(const Member& row) {
    Records& records = layout_.records;
    if (row.key.end > 0) add_cell("key", row.key);
    if (is_object(row.value)) {
      add_cells("", row.value, 1);
    } else {
      add_cell("value", row.value);
    }
    records.rows.push_back(row.whole);
    records.first.push_back(static_cast<std::uint32_t>(records.cells.size()));
  }

  void add_cells(const std::string& prefix, TextRange object, std::size_t depth) {
    for (const Member& member : members_of(object)) {
      const std::string name = prefix + string_in(member.key);
      if (is_object(member.value) && depth < kDeepestColumn) {
        add_cells(name + '.', member.value, depth + 1);
      } else {
        add_cell(name, member.value);
      }
    }
  }

  void add_cell(const std::string& name, TextRange value) {
    Records& records = layout_.records;
    const auto [column, is_new] = columns_.try_emplace(name, layout_.header.size());
    if (is_new) layout_.header.push_back(name);
    const auto index = static_cast<std::uint32_t>(records.first.back() + column->second);
    if (index / kMostCellsPerByte > text_.size() || index > INT32_MAX)
      throw Error("its objects have too few keys in common to be the rows of a table");
    if (index >= records.cells.size()) records.cells.resize(index + 1);
    const bool quoted = at(value.begin) == '"';
    records.cells[index] = quoted ? TextRange{value.begin + 1, value.end - 1} : value;
    records.unescaped.erase(index);
    if (slice(value) == "null") records.unescaped[index] = "";
    if (quoted && slice(value).find('\\') != std::string_view::npos)
      records.unescaped[index] = string_in(value);
  }

  std::string_view text_;
  Layout layout_;
  std::map<std::string, std::size_t> columns_;
};

}  // namespace

bool starts_as_json(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kJsonBlanks);
  if (first == text.npos || (text[first] != '{' && text[first] != '[')) return false;
  const std::size_t second = text.find_first_not_of(kJsonBlanks, first + 1);
  return second != text.npos && std::string_view("\"{]}").find(text[second]) != text.npos;
}

Layout json_layout(std::string_view text) { return JsonReader(text).read(); }

}  // namespace oddnote::io
