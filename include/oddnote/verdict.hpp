#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace oddnote {

/// A person's decision on an item.
struct Verdict {
  /// `undo` withdraws the verdict before it that has the same id and label.
  enum class Action : std::uint8_t { keep, drop, relabel, undo };
  std::string id;
  std::string label;  ///< the label that was judged; empty means all of the item's
  Action action = Action::keep;
  std::string new_label;
  std::string content;    ///< `ItemResult::content` when the decision was made; empty if unknown
  std::string kinds;      ///< of the findings that it answers, between spaces; empty means all
  std::int64_t time = 0;  ///< milliseconds since 1970; 0 takes the time of the verdicts before it
  std::string seen;       ///< the content of the item that it was first found to name, if that is known

  bool operator==(const Verdict&) const = default;
};

std::string_view action_name(Verdict::Action action);
std::optional<Verdict::Action> action_from_name(std::string_view name);

/// Reads a `verdicts.csv`. Rows that carry no time get that of the file.
std::vector<Verdict> read_verdicts(const std::filesystem::path& file);

/// Adds to the `verdicts.csv` of a report's folder those verdicts that it lacks. They are on the disk when
/// this returns, whoever else adds some at the same moment. No row is ever removed.
void add_verdicts(const std::filesystem::path& folder, std::span<const Verdict> verdicts);

/// The verdicts that a report's folder keeps, after adding those of the file `more`, which may be empty.
/// Those that name an item by its id alone are tied to that item's content in the folder's report.
std::vector<Verdict> gather_verdicts(const std::filesystem::path& folder,
                                     const std::filesystem::path& more = {});

}  // namespace oddnote
