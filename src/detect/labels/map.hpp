#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "oddnote/matrix.hpp"

namespace oddnote::detect::labels {

/// A place in the plane for each point, such that near points stay near. The unit means nothing.
std::vector<std::array<float, 2>> draw_map(const Matrix& points, std::uint64_t seed);

}  // namespace oddnote::detect::labels
