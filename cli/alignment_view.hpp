#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "oddnote/align.hpp"

namespace oddnote::cli {

/// The consensus above the members, wrapped to `width` characters. A gap is a dot. A symbol that differs from
/// the consensus is red, or has a star after it where there is no colour.
std::string alignment_view(const GroupAlignment& group, std::span<const std::string> vocabulary,
                           std::size_t width);

}  // namespace oddnote::cli
