// Aligns every pair of the recordings that it is given, and prints the table that covers.py fits constants
// to.
#include <algorithm>
#include <iostream>
#include <vector>

#include "audio/chroma.hpp"
#include "audio/summarize.hpp"
#include "core/parallel.hpp"
#include "dataset/chroma.hpp"
#include "detect/covers/candidates.hpp"
#include "detect/covers/features.hpp"
#include "detect/covers/search.hpp"
#include "io/file.hpp"
#include "linalg/algebra.hpp"

int main(int argc, char** argv) try {
  using namespace oddnote;
  const audio::Summarizer summarize(audio::FeatureSet::chords, "");
  const auto read = [&](const std::filesystem::path& file) {
    if (file.extension() != ".npy") return summarize(io::InputFile(file)).chromagram;
    const dataset::Chroma table = dataset::parse_chroma(io::read_file(file, std::uint64_t{1} << 30));
    return audio::chromagram_from_chroma(table.frames, table.seconds);
  };
  const linalg::Indices all = linalg::all_below(argc - 1);
  std::vector<Chromagram> chromagrams(all.size());
  std::vector<const Chromagram*> pointers(all.size());
  std::vector<Matrix> features(all.size());
  parallel_for(all.size(), [&](std::size_t i) {
    chromagrams[i] = read(argv[i + 1]);
    pointers[i] = &chromagrams[i];
    features[i] = detect::cover_features(chromagrams[i]);
  });
  const detect::CoverSearch search(pointers, all, 0);
  constexpr std::size_t kRanked = 64;
  const auto candidates = detect::cover_candidates(features, all, kRanked);
  const auto rank = [&](std::size_t of, std::size_t among) {
    const auto found = std::ranges::find(candidates[among], of);
    return found == candidates[among].end() ? std::ssize(all) : found - candidates[among].begin();
  };

  std::cout << "a b frames_a frames_b score closeness rank\n";
  for (const std::size_t b : all) {
    std::vector<detect::CoverPair> pairs(search.comparable(b) ? b : 0);
    parallel_for(pairs.size(), [&](std::size_t a) {
      if (search.comparable(a)) pairs[a] = search.compare(a, b);
    });
    for (const auto& [a, other, alignment, closeness] : pairs) {
      if (other != b) continue;
      std::cout << a << ' ' << b << ' ' << features[a].rows << ' ' << features[b].rows << ' '
                << alignment.score << ' ' << closeness << ' ' << std::min(rank(a, b), rank(b, a)) << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
