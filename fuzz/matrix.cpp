#include "checks.hpp"
#include "dataset/chroma.hpp"
#include "dataset/npy.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return oddnote::fuzz::run(data, size, [](std::string_view bytes) {
    if (bytes.starts_with(oddnote::dataset::kNpyMagic)) {
      oddnote::fuzz::require(oddnote::dataset::parse_npy(bytes).values.size() <= bytes.size());
    }
    const auto [frames, seconds] = oddnote::dataset::parse_chroma(std::string(bytes));
    oddnote::fuzz::require(frames.columns == 12 && (seconds.empty() || seconds.size() == frames.rows));
  });
}
