// Compressed MusicXML: a zip archive whose META-INF/container.xml names the score.
#include <fmt/core.h>
#include <zip.h>

#include <array>
#include <memory>

#include "notation/limits.hpp"
#include "notation/musicxml/document.hpp"
#include "notation/readers.hpp"
#include "notation/remarks.hpp"
#include "oddnote/error.hpp"

namespace oddnote::notation {
namespace {

constexpr const char* kContainer = "META-INF/container.xml";

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive open_archive(std::string_view bytes) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, decltype(&zip_error_fini)> release(&error, zip_error_fini);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  Archive archive(source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr,
                  zip_discard);
  if (archive) return archive;  // which now owns the source
  zip_source_free(source);
  throw Error(fmt::format("the .mxl archive cannot be opened: {}", zip_error_strerror(&error)));
}

// Grows with the bytes that really come out, whatever size the archive declares.
std::string unpack(zip_t* archive, const std::string& name) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen(archive, name.c_str(), 0),
                                                                zip_fclose);
  if (!file) throw Error(fmt::format("{} in the .mxl archive: {}", excerpt(name), zip_strerror(archive)));
  std::string content;
  std::array<char, 1 << 16> block;
  while (const zip_int64_t count = zip_fread(file.get(), block.data(), block.size())) {
    if (count < 0)
      throw Error(fmt::format("{} in the .mxl archive: {}", excerpt(name), zip_file_strerror(file.get())));
    check_limit(content.size() + count, kMaxBytes, "bytes unpacked");
    content.append(block.data(), count);
  }
  return content;
}

std::string score_name(zip_t* archive) {
  if (zip_name_locate(archive, kContainer, 0) >= 0) {
    const pugi::xml_document container = parse_xml(unpack(archive, kContainer));
    return container.first_element_by_path("container/rootfiles/rootfile").attribute("full-path").value();
  }
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index) {  // zipped by hand
    const char* entry = zip_get_name(archive, index, 0);
    const std::string_view name = entry != nullptr ? entry : "";
    if (!name.starts_with("__MACOSX") && (name.ends_with(".xml") || name.ends_with(".musicxml")))
      return entry;
  }
  throw Error("the .mxl archive holds no score");
}

}  // namespace

std::vector<Piece> read_mxl(std::string_view bytes, const ReadOptions& options) {
  const Archive archive = open_archive(bytes);
  return read_musicxml(unpack(archive.get(), score_name(archive.get())), options);
}

}  // namespace oddnote::notation
