// Verdicts in time.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oddnote/verdict.hpp"

namespace oddnote::verdicts {

/// Those that were not withdrawn, oldest first.
std::vector<const Verdict*> in_force(std::span<const Verdict> verdicts);

/// Those of `stored` that `current` lacks, then `current`, which learns `seen` from its likes in `stored`.
/// `leftover` says how many of the first there are.
struct Merged {
  std::vector<Verdict> verdicts;
  std::size_t leftover = 0;
};
Merged merge(std::span<const Verdict> stored, std::span<const Verdict> current);

/// Milliseconds since 1970 as `2026-05-17T09:30:00.250Z`, and back from any ISO 8601 date and time.
std::string time_text(std::int64_t time);
std::optional<std::int64_t> parse_time(std::string_view text);

}  // namespace oddnote::verdicts
