#include "io/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "io/file.hpp"
#include "oddnote/error.hpp"

namespace oddnote::io {
namespace {

namespace fs = std::filesystem;

// The files wait in `old` and `new` below this folder, and its link `shown` leads to one of the two. Each
// name becomes a link through it, so that one rename turns them all, and then a plain file again.
constexpr const char* kSwap = ".oddnote-swap";

void place_link(const fs::path& target, const fs::path& name, const fs::path& swap) {
  fs::create_symlink(target, swap / "link");
  fs::rename(swap / "link", name);
}

// Also mends what a killed process left.
void make_plain(const fs::path& folder, std::span<const NamedBytes> files) {
  for (const NamedBytes& file : files) {
    const fs::path name = folder / file.name, shown = fs::path(kSwap) / "shown" / file.name;
    if (!fs::is_symlink(name) || fs::read_symlink(name) != shown) continue;
    if (fs::exists(name)) {
      fs::rename(folder / shown, name);
    } else {
      fs::remove(name);
    }
  }
}

void show_new_files(const fs::path& folder, std::span<const NamedBytes> files) {
  const fs::path swap = folder / kSwap;
  std::error_code no_links;
  fs::create_directory(swap / "old");
  fs::create_directory_symlink("old", swap / "shown", no_links);
  for (const NamedBytes& file : files) {
    if (!no_links && fs::exists(folder / file.name))
      fs::create_hard_link(fs::canonical(folder / file.name), swap / "old" / file.name, no_links);
  }
  for (const NamedBytes& file : files) {
    if (no_links) {
      fs::rename(swap / "new" / file.name, folder / file.name);
    } else {
      place_link(fs::path(kSwap) / "shown" / file.name, folder / file.name, swap);
    }
  }
  if (!no_links) place_link("new", swap / "shown", swap);
}

}  // namespace

FolderLock::FolderLock(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder / ".", error);
  descriptor_ = ::open((folder / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) throw Error(fmt::format("cannot write to {}: {}", folder.string(), error.message()));
  while (::flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) continue;
}

FolderLock::~FolderLock() {
  ::fsync(descriptor_);  // so that what was renamed survives a power cut
  ::close(descriptor_);
}

void replace_together(const fs::path& folder, std::span<const NamedBytes> files) {
  const FolderLock lock(folder);
  const auto tidy = [&] {
    make_plain(folder, files);
    fs::remove_all(folder / kSwap);
  };
  try {
    tidy();
    for (const NamedBytes& file : files) write_file(folder / kSwap / "new" / file.name, file.bytes);
    show_new_files(folder, files);
    tidy();
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("cannot write to {}: {}", folder.string(), error.code().message()));
  } catch (const Error&) {
    tidy();
    throw;
  }
}

}  // namespace oddnote::io
