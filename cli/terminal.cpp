#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::cli {
namespace {

std::atomic<bool> interrupted = false;
bool bar_is_drawn = false;

void wipe_bar() {
  if (std::exchange(bar_is_drawn, false)) std::fputs("\r\x1b[K", stderr);
}

class ProgressBar {
 public:
  void operator()(std::string_view stage, std::size_t done, std::size_t total) {
    const auto now = Clock::now();
    if (done == 0) stage_began_ = now;
    if (done > 0 && now - drawn_ < std::chrono::milliseconds(100)) return;
    drawn_ = now;
    std::string line(stage);
    if (total > 0) {
      const std::size_t filled = kWidth * done / total;
      line += fmt::format(" [{}{}] {}/{}", std::string(filled, '#'), std::string(kWidth - filled, '-'), done,
                          total);
    }
    const double spent = std::chrono::duration<double>(now - stage_began_).count();
    if (done > 0 && spent > 0.5) {
      const auto left =
          static_cast<long>(spent * static_cast<double>(total - done) / static_cast<double>(done)) + 1;
      line += fmt::format(", {}:{:02} left", left / 60, left % 60);
    }
    std::fputs(("\r\x1b[K" + line).c_str(), stderr);
    bar_is_drawn = true;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t kWidth = 24;
  Clock::time_point stage_began_, drawn_;
};

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error like a full disk
}

Monitor terminal_monitor() {
  Monitor monitor{.cancelled = [] { return interrupted.load(); }};
  if (isatty(STDERR_FILENO) != 0) monitor.progress = ProgressBar();
  return monitor;
}

void print(std::string_view text) {
  wipe_bar();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write the output: " + std::generic_category().message(errno));
  }
}

void print_message(std::string_view line) {
  wipe_bar();
  std::fputs(fmt::format("oddnote: {}\n", io::printable(line)).c_str(), stderr);
}

bool uses_colour() {
  static const bool colour = isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  return colour;
}

std::string painted(std::string_view text, Colour colour) {
  return uses_colour() ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text) : std::string(text);
}

}  // namespace oddnote::cli
