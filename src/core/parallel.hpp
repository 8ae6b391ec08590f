#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "oddnote/monitor.hpp"

namespace oddnote {

/// Runs `job` so that the loops below use at most `threads` threads (0: all cores) and report to `monitor`.
/// Outside such a call they use all cores and report to nobody; inside one, a second call changes nothing.
void run_with(int threads, const Monitor& monitor, const std::function<void()>& job);

/// Calls `body(i)` for each i below `count`, in any order, on several threads. Loops may nest.
/// Rethrows the first exception, and throws `Cancelled` when the monitor asks for it.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// The same, shown to the monitor as a stage of `count` steps.
void parallel_for(std::string_view stage, std::size_t count, const std::function<void(std::size_t)>& body);

/// Tells the monitor that a stage of unknown length begins.
void begin_stage(std::string_view stage);

/// Throws `Cancelled` when the monitor asks for it. For long serial loops.
void check_cancelled();

}  // namespace oddnote
