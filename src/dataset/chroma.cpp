#include "dataset/chroma.hpp"

#include <fmt/format.h>

#include "dataset/npy.hpp"
#include "dataset/numeric.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {
namespace {

constexpr std::size_t kChromaBins = 12;

}  // namespace

Chroma parse_chroma(std::string bytes) {
  const Matrix numbers =
      bytes.starts_with(kNpyMagic) ? parse_npy(bytes) : table_of_numbers(std::move(bytes)).features;
  const bool timed = numbers.columns == kChromaBins + 1;
  const bool frame_per_row = timed || numbers.columns == kChromaBins;
  if (!frame_per_row && numbers.rows != kChromaBins) {
    throw Error(fmt::format("it has {} rows and {} columns of numbers, and chroma has 12 of either",
                            numbers.rows, numbers.columns));
  }
  Chroma chroma{Matrix(frame_per_row ? numbers.rows : numbers.columns, kChromaBins)};
  for (std::size_t frame = 0; frame < chroma.frames.rows; ++frame) {
    if (timed) chroma.seconds.push_back(numbers(frame, 0));
    for (std::size_t bin = 0; bin < kChromaBins; ++bin) {
      chroma.frames(frame, bin) = frame_per_row ? numbers(frame, timed ? bin + 1 : bin) : numbers(bin, frame);
    }
  }
  return chroma;
}

}  // namespace oddnote::dataset
