#include "linalg/memory.hpp"

#include <sys/mman.h>

#include <memory>

namespace oddnote::linalg {

Matrix reserved_matrix(std::size_t rows, std::size_t columns) {
  Matrix out(0, columns);
  out.rows = rows;
  out.values.reserve(rows * columns);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = 1 << 21;
  void* start = out.values.data();
  std::size_t bytes = rows * columns * sizeof(float);
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
  return out;
}

Matrix zero_matrix(std::size_t rows, std::size_t columns) {
  Matrix out = reserved_matrix(rows, columns);
  out.values.resize(rows * columns);
  return out;
}

}  // namespace oddnote::linalg
