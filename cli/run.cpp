#include "cli/run.hpp"

#include <new>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "oddnote/error.hpp"

namespace oddnote::cli {

std::vector<Command> all_commands() {
  return {scan_command(),     review_command(),   export_command(), check_command(),   rules_command(),
          features_command(), sequence_command(), align_command(),  evaluate_command()};
}

int run(int argc, char** argv) {
  try {
    const std::vector<Command> commands = all_commands();
    const Command* command = parse(commands, argc, argv);
    if (command == nullptr) return 0;
    catch_interrupts();
    return command->run();
  } catch (const Cancelled&) {
    print_message("interrupted");
    return 130;
  } catch (const std::bad_alloc&) {
    print_message("out of memory");
  } catch (const std::exception& error) {
    print_message(error.what());
  }
  return 2;
}

}  // namespace oddnote::cli
