#include "io/file_status.hpp"

#include <sys/stat.h>

namespace oddnote::io {

std::optional<FileStatus> file_status(const std::filesystem::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
#ifdef __APPLE__
  const timespec written = status.st_mtimespec, changed = status.st_ctimespec;
#else
  const timespec written = status.st_mtim, changed = status.st_ctim;
#endif
  const auto since_1970 = [](const timespec& time) {
    return FileStatus::Time(std::uint64_t(time.tv_sec) * std::nano::den + std::uint64_t(time.tv_nsec));
  };
  return FileStatus{status.st_ino, std::uint64_t(status.st_size), since_1970(written), since_1970(changed)};
}

}  // namespace oddnote::io
