// The options that bear on a scan's result, as a report keeps them.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "oddnote/options.hpp"

namespace oddnote::scanning {

/// Under their names on the command line, with absolute paths, and without those that hold their default.
std::vector<std::pair<std::string, std::string>> options_in_words(const Options& options);

/// The options that `report` was made with, but for its verdicts and for those that `given` sets. Throws
/// `Error` for one that is unknown.
Options options_of(const Report& report, Options given = {});

}  // namespace oddnote::scanning
