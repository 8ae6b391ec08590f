#pragma once

#include <string>
#include <string_view>

#include "oddnote/report.hpp"

namespace oddnote::report {

/// The review page: one HTML file that needs no server and no network. Reads the audio files of the top
/// findings, for their previews.
std::string render_page(const Report& report);

/// The same page for `oddnote review`, which asks its server for evidence and verdicts. It names this report
/// by `stamp`.
std::string render_served_page(const Report& report, std::string_view stamp);

}  // namespace oddnote::report
