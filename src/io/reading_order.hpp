#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "oddnote/location.hpp"

namespace oddnote::io {

using LocationAt = std::function<Location(std::size_t)>;

/// The numbers below `count` in the order that reads their locations fastest: files as they come, and then
/// each archive from its start to its end. It indexes the archives, several at a time.
std::vector<std::size_t> reading_order(std::size_t count, const LocationAt& location);

/// The same with all spans of one recording and channel in one list. Any other location has a list of its
/// own.
std::vector<std::vector<std::size_t>> by_recording(std::size_t count, const LocationAt& location);

}  // namespace oddnote::io
