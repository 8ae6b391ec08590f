#include "dataset/chroma.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "dataset/npy.hpp"
#include "dataset/numeric.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {
namespace {

constexpr std::size_t kChromaBins = 12;

Matrix table_numbers(std::string bytes) {
  const io::Table table(std::move(bytes));
  const ColumnKinds kinds = sort_columns(table, {});
  Dataset numbers;
  read_numbers(table, kinds, numbers);

  // The "header" is a frame if it holds numbers, unless they only count the columns.
  std::vector<float> first;
  bool counts = true;
  for (std::string name : numbers.feature_names) {
    std::replace(name.begin(), name.end(), ',', '.');
    first.push_back(static_cast<float>(io::parse_number(name).value_or(NAN)));
    counts = counts && first.back() == first.front() + static_cast<float>(first.size() - 1);
  }
  if (!counts && std::all_of(first.begin(), first.end(), [](float value) { return std::isfinite(value); })) {
    numbers.features.values.insert(numbers.features.values.begin(), first.begin(), first.end());
    ++numbers.features.rows;
  }
  return std::move(numbers.features);
}

}  // namespace

Chroma parse_chroma(std::string bytes) {
  const Matrix numbers = bytes.starts_with(kNpyMagic) ? parse_npy(bytes) : table_numbers(std::move(bytes));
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
