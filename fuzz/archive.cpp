#include <algorithm>

#include "checks.hpp"
#include "io/archive/index.hpp"
#include "io/bytes.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace oddnote;
  return fuzz::run(data, size, [](std::string_view bytes) {
    const auto archive = std::make_shared<const io::BytesInMemory>(bytes);
    const auto index = io::index_archive(*archive);
    for (const io::ArchiveMember& member : index->members()) {
      const std::filesystem::path name = member.name;
      fuzz::require(name.is_relative() && std::find(name.begin(), name.end(), "..") == name.end());
      fuzz::require(&index->members()[*index->position(member.name)] == &member);
      const auto source = index->open(archive, member);
      const std::string whole = io::read_all(*source, 1 << 20);
      std::string rest(whole.size(), '\0');
      rest.resize(index->open(archive, member)->read(whole.size() / 2, rest));
      fuzz::require(whole.size() == source->size() && rest == whole.substr(whole.size() / 2));
    }
  });
}
