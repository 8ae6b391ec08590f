#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace oddnote::cli {

/// One key of a TOML file, with its value as a command line would spell it.
struct Setting {
  std::string table;  ///< empty at the top
  std::string name;
  std::vector<std::string> values;
};

/// By toml++, since CLI11's own reader knows neither escapes nor lists over several lines. Throws `Error`.
std::vector<Setting> read_settings(std::string_view toml);

}  // namespace oddnote::cli
