#pragma once

#include "scan/findings/findings.hpp"

namespace oddnote::scanning {

/// Each entry that repeats a better one, with what it is to that very entry.
std::vector<detect::Copy> find_copies(const Analysis& analysis, std::span<const Standing> standings,
                                      const Options& options);

}  // namespace oddnote::scanning
