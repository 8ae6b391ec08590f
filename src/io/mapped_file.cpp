#include "io/mapped_file.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

#include "io/file.hpp"
#include "oddnote/error.hpp"

namespace oddnote::io {

MappedFile::MappedFile(const std::filesystem::path& path) {
  const InputFile file(path);
  map(file.descriptor(), file.size());
}

MappedFile::MappedFile(const ScratchFile& file) { map(file.descriptor(), file.size()); }

void MappedFile::map(int descriptor, std::size_t size) {
  const void* address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (address == MAP_FAILED) throw Error(std::generic_category().message(errno));
  bytes_ = {static_cast<const char*>(address), size};
}

MappedFile::~MappedFile() { ::munmap(const_cast<char*>(bytes_.data()), bytes_.size()); }

}  // namespace oddnote::io
