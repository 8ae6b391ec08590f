#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace oddnote::notation {

/// At most `bytes` bytes from the start of a UTF-8 text, in whole characters.
std::string_view text_start(std::string_view text, std::size_t bytes);

/// A piece of input as a message shows it: in quotes, and cut short if it is long.
std::string excerpt(std::string_view text);

/// Gathers the oddities of one piece into a few lines, however many there are.
class Remarks {
 public:
  /// Counts a case of `what`, a text that must outlive this object. The first few examples are kept.
  void add(std::string_view what, std::string example = {});
  /// The same, with an example such as `"Xyz" (line 4)`.
  void add(std::string_view what, std::string_view text, std::size_t line);

  /// One line for each kind, such as `unknown chords skipped: "Xyz" (line 4) and 2 more`.
  std::vector<std::string> lines() const;

 private:
  struct Entry {
    std::string_view what;
    std::vector<std::string> examples;
    std::size_t unlisted = 0;
  };
  std::vector<Entry> entries_;
};

}  // namespace oddnote::notation
