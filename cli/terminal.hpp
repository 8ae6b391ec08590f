#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "oddnote/monitor.hpp"

namespace oddnote::cli {

/// Makes Ctrl-C and SIGTERM cancel the work; a second one ends the program at once.
void catch_interrupts();

/// Draws a progress bar on standard error if that is a terminal, and cancels after an interrupt.
Monitor terminal_monitor();

/// Writes to standard output, after wiping the progress bar. Throws `Error` if that fails.
void print(std::string_view text);

/// Writes one line to standard error. Control characters in it are shown as escapes.
void print_message(std::string_view line);

enum class Colour : std::uint8_t { bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

/// Whether standard output is a terminal and NO_COLOR is not set.
bool uses_colour();
std::string painted(std::string_view text, Colour colour);

}  // namespace oddnote::cli
