#include "cli/command.hpp"

#include <CLI/CLI.hpp>
#include <type_traits>

#include "oddnote/error.hpp"
#include "oddnote/version.hpp"

namespace oddnote::cli {
namespace {

constexpr const char* kOverview = R"(Examples:
  oddnote scan clips/ --out report        one sub-folder per label
  oddnote scan manifest.csv --out report  columns path and label
  oddnote export report --flags --out clean.csv
  oddnote scan --help)";

template <class Value>
CLI::Option* add_argument(CLI::App& app, const Argument& argument, Value& value) {
  if constexpr (std::is_same_v<Value, bool>) {
    const bool turns_on = !argument.name.starts_with("--no-");
    return app.add_flag_callback(
        argument.name, [&value, turns_on] { value = turns_on; }, argument.help);
  } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
    return app.add_option(argument.name, value, argument.help)->delimiter(',')->allow_extra_args(false);
  } else if constexpr (std::is_same_v<Value, std::uint64_t>) {
    const auto unsigned_only = [](const std::string& text) {
      return text.starts_with('-') ? "it cannot be negative" : "";
    };
    return app.add_option(argument.name, value, argument.help)->check(unsigned_only);
  } else {
    return app.add_option(argument.name, value, argument.help);
  }
}

}  // namespace

const Command* parse(const std::vector<Command>& commands, int argc, char** argv) {
  CLI::App app("oddnote finds what does not belong in a music collection.", "oddnote");
  app.set_version_flag("--version", "oddnote " + std::string(version()));
  app.footer(kOverview)->require_subcommand(0, 1)->get_formatter()->column_width(28);
  for (const Command& command : commands) {
    CLI::App& sub =
        *app.add_subcommand(command.name, command.summary)->footer("Examples:\n" + command.examples);
    for (const Argument& argument : command.arguments) {
      CLI::Option* option =
          std::visit([&](auto* target) { return add_argument(sub, argument, *target); }, argument.target);
      option->option_text(argument.value.empty() ? " " : argument.value)
          ->required(argument.required)
          ->group(argument.group);
    }
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& done) {
    app.exit(done);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw Error(std::string(error.what()) + " (see --help)");
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return &command;
  }
  throw Error("name a command, as in 'oddnote scan FOLDER --out report' (see --help)");
}

}  // namespace oddnote::cli
