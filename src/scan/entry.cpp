#include "scan/entry.hpp"

namespace oddnote::scanning {

std::string Entry::label() const { return dataset::joined_labels(item.labels); }

Finding Entry::finding(Kind kind, std::string cause, std::string reason) const {
  return {.kind = kind,
          .id = item.id,
          .label = label(),
          .cause = std::move(cause),
          .reason = sentence(std::move(reason))};
}

void Entry::refuse(std::string cause, std::string reason) {
  refusal = std::move(cause);
  unjudged = std::move(reason);
}

std::string sentence(std::string text) {
  if (text.empty()) return text;
  if (text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  if (text.back() != '.') text += '.';
  return text;
}

}  // namespace oddnote::scanning
