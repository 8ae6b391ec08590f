#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace oddnote {

/// Kinds of finding, in the order that reports list them. `rules()` says what each means.
enum class Kind : std::uint8_t {
  unreadable,
  missing,
  damage,
  leak,
  repeat,
  mislabel,
  outlier,
  duplicate_id,
  label_spelling,
  label_overlap,
  label_cluster,
  stale_verdict,
  version,
  unlisted,
  oddity,
};
inline constexpr int kKindCount = static_cast<int>(Kind::oddity) + 1;

std::string_view kind_name(Kind kind);
std::optional<Kind> kind_from_name(std::string_view name);

}  // namespace oddnote
