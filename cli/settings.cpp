#include "cli/settings.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include "oddnote/error.hpp"

namespace oddnote::cli {
namespace {

std::string spelled(const toml::node& value, std::string_view name) {
  if (value.is_string()) return value.as_string()->get();
  if (value.is_boolean()) return value.as_boolean()->get() ? "true" : "false";
  if (value.is_integer()) return std::to_string(value.as_integer()->get());
  if (value.is_floating_point()) return fmt::to_string(value.as_floating_point()->get());
  throw Error(fmt::format("'{}' must be a text, a number, true or false, or a list of those", name));
}

void add_settings(const toml::table& table, const std::string& title, std::vector<Setting>& settings) {
  for (const auto& [key, value] : table) {
    if (value.is_table() && title.empty()) {
      add_settings(*value.as_table(), std::string(key.str()), settings);
      continue;
    }
    Setting& setting = settings.emplace_back(Setting{title, std::string(key.str())});
    if (!value.is_array()) setting.values = {spelled(value, key.str())};
    for (std::size_t i = 0; value.is_array() && i < value.as_array()->size(); ++i)
      setting.values.push_back(spelled((*value.as_array())[i], key.str()));
  }
}

}  // namespace

std::vector<Setting> read_settings(std::string_view toml) {
  std::vector<Setting> settings;
  try {
    add_settings(toml::parse(toml), "", settings);
  } catch (const toml::parse_error& error) {
    throw Error(fmt::format("line {}: {}", error.source().begin.line, error.description()));
  }
  return settings;
}

}  // namespace oddnote::cli
