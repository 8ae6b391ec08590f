// Takes JSON apart where it lies. No JSON library tells where a value lay, which an export needs to leave the
// rest alone, and which lets several threads read one list.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace oddnote::io {

inline constexpr std::string_view kJsonBlanks = " \t\r\n";

struct JsonMember {
  std::string_view key;  ///< with its quotes; empty in a list
  std::string_view value;
};

/// All views are parts of the text. Whatever meets broken JSON throws `Error`, naming the line.
class JsonText {
 public:
  explicit JsonText(std::string_view text) : text_(text) {}

  std::size_t begin_of(std::string_view part) const { return part.data() - text_.data(); }
  std::size_t end_of(std::string_view part) const { return begin_of(part) + part.size(); }
  std::size_t past_blanks(std::size_t offset) const;

  /// The next value from `offset` on, which is never empty.
  std::string_view value_at(std::size_t offset) const;
  /// Of a list or an object.
  std::vector<JsonMember> members_of(std::string_view container) const;
  std::string string_in(std::string_view quoted) const;
  [[noreturn]] void refuse(std::size_t offset) const;

 private:
  char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  std::size_t past_string(std::size_t begin) const;

  std::string_view text_;
};

/// A text as a JSON string, with any bytes that are not UTF-8 escaped.
std::string json_string(std::string_view text);

}  // namespace oddnote::io
