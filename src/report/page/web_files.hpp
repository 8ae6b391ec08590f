#pragma once

#include <string_view>
#include <vector>

namespace oddnote::report {

struct WebFile {
  std::string_view name;
  std::string_view text;
};

/// The page's HTML, CSS and JavaScript, in order of name.
std::vector<WebFile> web_files();

}  // namespace oddnote::report
