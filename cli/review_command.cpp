#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <thread>

#include "cli/command.hpp"
#include "cli/folders.hpp"
#include "cli/terminal.hpp"
#include "oddnote/error.hpp"
#include "review/server.hpp"

#ifdef __APPLE__
extern "C" char** environ;  // no header there declares it
#endif

namespace oddnote::cli {
namespace {

constexpr int kMostInheritedFiles = 1024;

struct ReviewCall {
  std::filesystem::path report, verdicts;
  int port = 0;
  bool open = true;
};

// The program that opens an address, or nothing.
std::string browser_program() {
  if (const char* chosen = std::getenv("BROWSER")) return chosen;
#ifdef __APPLE__
  return "open";
#else
  // Without a desktop, it would start a text browser in this terminal.
  return std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr ? "xdg-open" : "";
#endif
}

// Returns the child, or 0.
pid_t open_in_browser(std::string address) {
  std::string program = browser_program();
  if (program.empty()) return 0;
  // The browser may outlive the server, and must not keep its port or its caller's pipes open.
  for (int file = STDERR_FILENO + 1; file < kMostInheritedFiles; ++file) ::fcntl(file, F_SETFD, FD_CLOEXEC);
  const std::array<char*, 3> words = {program.data(), address.data(), nullptr};
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&quiet, stream, "/dev/null", O_RDWR, 0);
  posix_spawnattr_t apart;  // so that Ctrl-C does not close the browser
  posix_spawnattr_init(&apart);
  posix_spawnattr_setflags(&apart, POSIX_SPAWN_SETSID);
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &quiet, &apart, words.data(), environ);
  posix_spawnattr_destroy(&apart);
  posix_spawn_file_actions_destroy(&quiet);
  return error == 0 ? child : 0;
}

int run_review(const ReviewCall& call) {
  const std::filesystem::path folder = std::filesystem::absolute(report_file(call.report)).parent_path();
  if (!call.verdicts.empty()) gather_verdicts(folder, call.verdicts);

  review::Server server(folder, call.port);
  print(server.address() + '\n');
  pid_t browser = call.open ? open_in_browser(server.address()) : 0;
  server.load();
  print_message(
      fmt::format("verdicts go to {}; Ctrl-C stops the server", (folder / "verdicts.csv").string()));
  for (const Monitor terminal = terminal_monitor(); !terminal.cancelled();) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (browser != 0 && waitpid(browser, nullptr, WNOHANG) != 0) browser = 0;
  }
  return 0;
}

}  // namespace

Command review_command() {
  const auto call = std::make_shared<ReviewCall>();
  return {"review",
          "Judge a report's findings in the browser, with the collection behind the page",
          "  oddnote review report\n"
          "  oddnote review report --port 8700 --no-open   for: ssh -L 8700:127.0.0.1:8700 HOST",
          {{"REPORT", "", "The folder that a scan wrote", &call->report, true},
           {"--port", "N", "The port on 127.0.0.1 (default: any free one)", &call->port},
           {"--no-open", "", "Only print the address", &call->open},
           {"--verdicts", "FILE", "Decisions from report.html, added to those in REPORT", &call->verdicts}},
          [call] { return run_review(*call); }};
}

}  // namespace oddnote::cli
