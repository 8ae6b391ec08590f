#pragma once

#include <cstddef>

#include "core/random.hpp"
#include "oddnote/matrix.hpp"

namespace oddnote {

inline Matrix noise_matrix(std::size_t rows, std::size_t columns, double scale = 1) {
  Random random(rows, columns);
  Matrix matrix(rows, columns);
  for (float& value : matrix.values) value = static_cast<float>(scale * random.normal());
  return matrix;
}

}  // namespace oddnote
