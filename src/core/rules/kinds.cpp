// The words for kinds, gravities and remedies.
#include <algorithm>
#include <array>

#include "oddnote/rule.hpp"

namespace oddnote {
namespace {

struct KindWords {
  std::string_view name;
  std::string_view summary;
};

constexpr std::array<KindWords, kKindCount> kKindWords = {{
    {"unreadable", "Nothing in the file or row can be used"},
    {"missing", "A row names a file that is not there"},
    {"damage", "The content is broken"},
    {"leak", "What belongs together lies on both sides of a split"},
    {"repeat", "A copy of another item, whole or in part"},
    {"mislabel", "Fits another label"},
    {"outlier", "Fits no label"},
    {"duplicate-id", "Several rows share an id"},
    {"label-spelling", "Two labels look like one"},
    {"label-overlap", "Two labels cannot be told apart"},
    {"label-cluster", "A tight cluster sits apart from the rest of its label"},
    {"stale-verdict", "A verdict that was not applied"},
    {"version", "The same piece as another item, but no copy of it"},
    {"unlisted", "A file has no row in the manifest"},
    {"oddity", "Unusual, but usable"},
}};

}  // namespace

std::string_view kind_name(Kind kind) { return kKindWords.at(static_cast<std::size_t>(kind)).name; }

std::string_view kind_summary(Kind kind) { return kKindWords.at(static_cast<std::size_t>(kind)).summary; }

std::optional<Kind> kind_from_name(std::string_view name) {
  const auto* found = std::ranges::find(kKindWords, name, &KindWords::name);
  return found == kKindWords.end() ? std::nullopt : std::optional(Kind(found - kKindWords.begin()));
}

std::string_view gravity_name(Gravity gravity) {
  return gravity == Gravity::error ? "error" : gravity == Gravity::warning ? "warning" : "note";
}

std::string_view remedy_text(Remedy remedy) {
  switch (remedy) {
    case Remedy::drop_item:
      return "--flags drops the item.";
    case Remedy::drop_copy:
      return "--flags drops the item, if the copy to keep stays and is still as it was scanned.";
    case Remedy::drop_row:
      return "--flags drops a row that equals an earlier one in every cell.";
    case Remedy::drop_label:
      return "--flags removes the label, and drops the item if it has no other.";
    case Remedy::relabel:
      return "--flags removes the label, and drops the item if it has no other; --relabel takes a suggestion "
             "that is likelier than not.";
    case Remedy::repair_splits:
      return "--repair-splits moves the tied items to one split.";
    case Remedy::none:
      break;
  }
  return "Nothing.";
}

}  // namespace oddnote
