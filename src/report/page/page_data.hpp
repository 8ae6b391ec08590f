#pragma once

#include <string>

#include "oddnote/report.hpp"

namespace oddnote::report {

/// Everything that the page shows, as JSON in valid UTF-8. Its only reader is web/data.js, which travels in
/// the same file, so this is no stored format.
std::string page_data(const Report& report);

}  // namespace oddnote::report
