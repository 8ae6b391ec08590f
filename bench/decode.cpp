// Decodes the MP3 files below a folder, on all cores and as a scan does, and does nothing with the sound.
#include <cstdio>
#include <filesystem>
#include <vector>

#include "audio/decode/decoder.hpp"
#include "core/parallel.hpp"
#include "io/location.hpp"
#include "oddnote/error.hpp"

int main(int argc, char** argv) try {
  using namespace oddnote;
  if (argc != 2) return 2;
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(argv[1])) {
    if (entry.path().extension() == ".mp3") files.push_back(entry.path());
  }
  run_with(0, {}, [&] {
    parallel_for(files.size(), [&](std::size_t i) {
      try {
        const auto source = io::open({files[i]});
        audio::Decoder decoder(*source);
        for (audio::Block block; decoder.read(block);) {
        }
      } catch (const Error& error) {
        std::puts(error.what());
      }
    });
  });
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
