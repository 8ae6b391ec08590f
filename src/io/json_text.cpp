#include "io/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::io {
namespace {

bool is_json_blank(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }
bool ends_json_word(char c) { return c == ',' || c == ']' || c == '}' || c == '\0' || is_json_blank(c); }

}  // namespace

std::size_t JsonText::past_blanks(std::size_t offset) const {
  while (is_json_blank(at(offset))) ++offset;
  return std::min(offset, text_.size());
}

void JsonText::refuse(std::size_t offset) const {
  throw Error(fmt::format("its JSON is broken or cut short in line {}",
                          std::ranges::count(text_.substr(0, offset), '\n') + 1));
}

std::size_t JsonText::past_string(std::size_t begin) const {
  for (std::size_t i = begin + 1; i < text_.size(); i += text_[i] == '\\' ? 2 : 1) {
    if (text_[i] == '"') return i + 1;
  }
  refuse(begin);
}

std::string_view JsonText::value_at(std::size_t offset) const {
  const std::size_t begin = past_blanks(offset);
  std::size_t end = begin;
  if (ends_json_word(at(begin)) || at(begin) == ':') refuse(begin);
  if (at(begin) != '"' && at(begin) != '[' && at(begin) != '{') {
    while (!ends_json_word(at(end))) ++end;
    return text_.substr(begin, end - begin);
  }
  for (std::size_t depth = 0; end == begin || depth > 0;) {
    const char c = at(end);
    if (c == '\0') refuse(end);
    if (c == '[' || c == '{') ++depth;
    if (c == ']' || c == '}') --depth;
    end = c == '"' ? past_string(end) : end + 1;
  }
  return text_.substr(begin, end - begin);
}

std::vector<JsonMember> JsonText::members_of(std::string_view container) const {
  std::vector<JsonMember> members;
  const std::size_t last = end_of(container) - 1;
  for (std::size_t next = past_blanks(begin_of(container) + 1); next < last; next = past_blanks(next + 1)) {
    JsonMember& member = members.emplace_back(JsonMember{.value = value_at(next)});
    if (container[0] == '{') {
      const std::size_t colon = past_blanks(end_of(member.value));
      if (at(next) != '"' || at(colon) != ':') refuse(colon);
      member.key = std::exchange(member.value, value_at(colon + 1));
    }
    next = past_blanks(end_of(member.value));
    if (next < last && at(next) != ',') refuse(next);
  }
  return members;
}

std::string JsonText::string_in(std::string_view quoted) const {
  if (quoted[0] != '"') refuse(begin_of(quoted));
  if (quoted.find('\\') == quoted.npos) return std::string(quoted.substr(1, quoted.size() - 2));
  const auto parsed = nlohmann::json::parse(quoted, nullptr, false);
  if (!parsed.is_string()) refuse(begin_of(quoted));
  return parsed.get<std::string>();
}

std::string json_string(std::string_view text) {
  const auto is_plain = [](unsigned char c) { return c >= ' ' && c < 0x80 && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) return fmt::format("\"{}\"", text);
  return nlohmann::json(escape_bytes(text)).dump();
}

}  // namespace oddnote::io
