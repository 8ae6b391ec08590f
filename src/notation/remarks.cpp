#include "notation/remarks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.hpp"

namespace oddnote::notation {

std::string_view text_start(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && (text[bytes] & 0xC0) == 0x80) --bytes;
  return text.substr(0, bytes);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kMaxShown = 40;
  const std::string_view shown = text_start(text, kMaxShown);
  return fmt::format("\"{}{}\"", io::printable(shown), shown.size() < text.size() ? "..." : "");
}

void Remarks::add(std::string_view what, std::string example) {
  constexpr std::size_t kMaxExamples = 8;
  auto entry = std::ranges::find(entries_, what, &Entry::what);
  if (entry == entries_.end()) entry = entries_.insert(entry, {.what = what});
  if (example.empty() || std::ranges::count(entry->examples, example) > 0) return;
  if (entry->examples.size() < kMaxExamples) {
    entry->examples.push_back(std::move(example));
  } else {
    ++entry->unlisted;
  }
}

void Remarks::add(std::string_view what, std::string_view text, std::size_t line) {
  add(what, fmt::format("{} (line {})", excerpt(text), line));
}

std::vector<std::string> Remarks::lines() const {
  std::vector<std::string> lines;
  for (const Entry& entry : entries_) {
    std::string& line = lines.emplace_back(entry.what);
    for (std::size_t i = 0; i < entry.examples.size(); ++i)
      line += (i == 0 ? ": " : ", ") + entry.examples[i];
    if (entry.unlisted > 0) line += fmt::format(" and {} more", entry.unlisted);
  }
  return lines;
}

}  // namespace oddnote::notation
