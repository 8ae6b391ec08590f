// A finding for each label that looks like another spelling of a commoner one.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/wording.hpp"
#include "io/text.hpp"
#include "scan/rules/rules.hpp"

namespace oddnote::scanning {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// The sign that starts at `at`, if one does. A dash is a minus at either end of a word or before a number.
std::string_view sign_at(std::string_view label, std::size_t at) {
  const std::string_view rest = label.substr(at);
  for (const std::string_view sign : {"#", "+", "<", ">", "♯", "♭", "♮", "°", "±", "≤", "≥", "−"}) {
    if (rest.starts_with(sign)) return sign == "−" ? "-" : sign;
  }
  if (rest[0] != '-') return {};
  const char before = at == 0 ? ' ' : label[at - 1];
  const char after = rest.size() == 1 ? ' ' : rest[1];
  return (is_digit(after) && !is_digit(before)) || (before == ' ') != (after == ' ') ? "-" : "";
}

// Case, blanks and punctuation rarely part two labels, except in short names (`Am`, `AM`), in numbers
// (`1.5`, `15`) and where a sign carries meaning (`C major`, `C# major`; `val1`, `val-1`).
std::string likeness(std::string_view label) {
  label = io::trim(label);
  std::string key = io::spelling_key(label);
  if (key.size() < 3 || io::parse_number(label)) return std::string(label);
  std::size_t letters = 0;  // before `i`: it matters which word a sign is on
  for (std::size_t i = 0, counted_to = 0; i < label.size(); ++i) {
    if (is_digit(label[i])) key += label[i];
    if (is_digit(label[i]) && (i + 1 == label.size() || !is_digit(label[i + 1]))) key += ' ';
    if (const std::string_view sign = sign_at(label, i); !sign.empty()) {
      letters += io::spelling_key(label.substr(counted_to, i - counted_to)).size();
      counted_to = i;
      key += fmt::format("({}{})", sign, letters);
    }
  }
  return key;
}

}  // namespace

std::vector<Finding> spelling_findings(const Analysis& analysis) {
  std::vector<Finding> findings;
  std::map<std::string_view, std::size_t> sizes;
  for (const Entry& entry : analysis.entries) {
    if (entry.item.label_kind != LabelKind::classes) continue;
    for (const auto& label : entry.labels()) sizes[label] += entry.review().dropped ? 0 : 1;
  }
  std::map<std::string, std::vector<std::string_view>> alike;
  for (const auto& [label, size] : sizes) {
    if (size > 0) alike[likeness(label)].push_back(label);
  }
  for (const auto& [key, labels] : alike) {
    const std::string_view usual =
        *std::ranges::max_element(labels, {}, [&](auto label) { return sizes[label]; });
    for (const auto label : labels) {
      if (label == usual) continue;
      findings.push_back(finding_of(
          RuleId::label_spelling_spelling,
          {.label = std::string(label),
           .other_label = std::string(usual),

           .reason = fmt::format("'{}' and '{}' look like one label; they were not merged.", label, usual),
           .evidence = fmt::format("'{}' has {} and '{}' has {}.", label, counted(sizes[label], "item"),
                                   usual, sizes[usual])}));
    }
  }
  return findings;
}

}  // namespace oddnote::scanning
