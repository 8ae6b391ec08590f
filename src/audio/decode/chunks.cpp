#include "audio/decode/chunks.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "audio/decode/signature.hpp"

namespace oddnote::audio {
namespace {

constexpr std::size_t kChunkHeader = 8;
constexpr int kMostChunks = 64;
// Less than this after the samples is padding, or the litter of an editor.
constexpr std::uint64_t kLeastStrayBytes = 2048;
constexpr std::uint64_t kSamplesPerStrayByte = 50;

std::uint64_t chunk_size(std::string_view header, bool big_endian) {
  std::string size(header.substr(4, 4));
  if (big_endian) std::ranges::reverse(size);
  return little_endian(size);
}

// The formats that the Vorbis codec for Windows registered: 0x674f to 0x6751, and 0x676f to 0x6771.
bool is_vorbis_format(std::uint64_t tag) { return tag >= 0x674f && tag <= 0x6771; }

bool starts_metadata(const io::ByteSource& file, std::uint64_t offset, bool big_endian) {
  constexpr std::array kKnown{"ID3", "id3 ", "TAG", "APETAGEX", "LIST", "RIFF", "FORM"};
  const std::string header = bytes_at(file, offset, kChunkHeader);
  if (std::ranges::any_of(kKnown, [&](const char* name) { return header.starts_with(name); })) return true;
  const auto in_name = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == ' ' || c == '_' || c == '(';
  };
  return header.size() == kChunkHeader && std::all_of(header.begin(), header.begin() + 3, in_name) &&
         offset + chunk_size(header, big_endian) <= file.size();
}

}  // namespace

std::optional<SoundChunk> find_sound_chunk(const io::ByteSource& file, std::uint64_t offset) {
  const std::string form = bytes_at(file, offset, 12);
  const bool wav = (form.starts_with("RIFF") || form.starts_with("RIFX")) && form.ends_with("WAVE");
  if (!wav && !(form.starts_with("FORM") && (form.ends_with("AIFF") || form.ends_with("AIFC")))) return {};
  const bool big_endian = !form.starts_with("RIFF");
  bool vorbis = false;
  offset += form.size();
  for (int count = 0; count < kMostChunks; ++count) {
    const std::string head = bytes_at(file, offset, kChunkHeader + 4);
    if (head.size() < kChunkHeader + 4) break;
    const std::uint64_t size = chunk_size(head, big_endian);
    if (head.starts_with("fmt ")) vorbis = is_vorbis_format(little_endian(head.substr(kChunkHeader, 2)));
    if (head.starts_with(wav ? "data" : "SSND"))
      return SoundChunk{offset + kChunkHeader, size, big_endian, vorbis && head.ends_with("OggS")};
    offset += kChunkHeader + size + size % 2;
  }
  return {};
}

std::string corrected_size(const io::ByteSource& file, const SoundChunk& chunk) {
  const std::uint64_t end = chunk.start + chunk.size;
  if (chunk.size == 0 || end + std::max(kLeastStrayBytes, chunk.size / kSamplesPerStrayByte) > file.size())
    return {};
  // Writers disagree on whether to pad a chunk, and on whether its size counts the padding.
  for (const std::uint64_t next : {end, end + 1, end - 1, end + 2}) {
    if (starts_metadata(file, next, chunk.big_endian)) return {};
  }
  if (end + kLeastStrayBytes + count_final_zeros(file) > file.size()) return {};
  const auto size = std::min<std::uint64_t>(file.size() - chunk.start, UINT32_MAX);
  std::string bytes;
  for (int shift = 0; shift < 32; shift += 8) bytes += char(size >> shift);
  if (chunk.big_endian) std::ranges::reverse(bytes);
  return bytes;
}

}  // namespace oddnote::audio
