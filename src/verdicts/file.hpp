#pragma once

#include <filesystem>
#include <vector>

#include "oddnote/verdict.hpp"

namespace oddnote::verdicts {

inline constexpr const char* kFileName = "verdicts.csv";

/// The verdicts of a report's folder as they stand there, with no time where a row has none.
std::vector<Verdict> kept_in(const std::filesystem::path& folder);

}  // namespace oddnote::verdicts
