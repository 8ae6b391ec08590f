#pragma once

#include <string>
#include <vector>

#include "oddnote/matrix.hpp"

namespace oddnote::dataset {

struct Chroma {
  Matrix frames;               ///< 12 columns
  std::vector<float> seconds;  ///< of each frame, or empty
};

/// A chromagram as a `.npy` matrix or a table, with or without a header: 12 columns of numbers, 13 of which
/// the first is the time, or 12 rows. Throws `Error`.
Chroma parse_chroma(std::string bytes);

}  // namespace oddnote::dataset
