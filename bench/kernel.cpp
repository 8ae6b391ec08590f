// Times the all-pairs alignment kernel on one core. Reads a file with one sequence of characters to a line,
// and prints the best time of five in seconds and the sum of all scores.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "align/pairwise.hpp"
#include "core/parallel.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  const std::string text = oddnote::io::read_file(argv[1], 1 << 30);
  std::vector<std::vector<oddnote::Symbol>> sequences;
  for (const auto line : oddnote::io::split_lines(text)) sequences.emplace_back(line.begin(), line.end());
  const std::vector<oddnote::align::Symbols> set(sequences.begin(), sequences.end());

  std::vector<int> scores;
  double best = 1e9;
  for (int round = 0; round < 5; ++round) {
    const auto start = std::chrono::steady_clock::now();
    oddnote::run_with(1, {}, [&] {
      scores = oddnote::align::score_all_pairs(
          set, {.match = 10, .mismatch = -10, .gap_open = 8, .gap_extend = 4});
    });
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  long long sum = 0;
  for (std::size_t a = 0; a < set.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) sum += scores[a * set.size() + b];
  }
  std::puts(fmt::format("{} {}", best, sum).c_str());
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
