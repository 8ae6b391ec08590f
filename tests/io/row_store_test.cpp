#include "io/row_store.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>

#include "core/parallel.hpp"

namespace oddnote::io {
namespace {

constexpr std::size_t kRows = 1000;

// Every seventh row and the last are never written.
std::vector<float> row_number(std::size_t row) {
  const float value = row % 7 == 0 || row + 1 == kRows ? 0 : float(row);
  return {value, -value, 2 * value};
}

bool gives_back_all_rows(std::size_t most_bytes_in_memory) {
  RowStore store(kRows, 3, most_bytes_in_memory);
  parallel_for(kRows, [&](std::size_t turn) {
    const std::size_t row = turn * 337 % kRows;
    if (row_number(row)[0] != 0) store.write(row, row_number(row));
  });
  for (std::size_t row = 0; row < kRows; ++row) {
    std::vector<float> values = {5, 5, 5};
    store.read(row, values);
    if (values != row_number(row)) return false;
  }
  return true;
}

TEST(RowStore, GivesBackItsRowsFromMemoryAndFromAFile) {
  EXPECT_TRUE(gives_back_all_rows(1 << 20));
  EXPECT_TRUE(gives_back_all_rows(0));
}

TEST(RowStore, KeepsInMemoryWhatAFullDiskRefuses) {
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit limit{5000, before.rlim_max};  // within a row
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &limit);
  const bool whole = gives_back_all_rows(0);
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_TRUE(whole);
}

}  // namespace
}  // namespace oddnote::io
