#include "io/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <system_error>

#include "io/scratch_file.hpp"
#include "oddnote/error.hpp"

namespace oddnote::io {
namespace {

std::string last_system_error() { return std::generic_category().message(errno); }

Error write_error(const std::filesystem::path& path, const std::string& cause) {
  return Error(fmt::format("cannot write {}: {}", path.string(), cause));
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

std::size_t read_at(int descriptor, std::uint64_t offset, std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const auto got =
        ::pread(descriptor, buffer.data() + filled, buffer.size() - filled, off_t(offset + filled));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) throw Error(last_system_error());
    if (got > 0) filled += got;
  }
  return filled;
}

Error scratch_error(const std::string& cause) {
  return Error(fmt::format("cannot use the temporary folder, which TMPDIR names: {}", cause));
}

// Staged files are named for the process that writes them. Those of a killed process would stay for ever.
void remove_abandoned(const std::filesystem::path& folder, const std::string& prefix) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder / ".", ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(prefix) || !name.ends_with(".part")) continue;
    pid_t writer = 0;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), writer);
    if (writer > 0 && ::kill(writer, 0) != 0 && errno == ESRCH)
      std::filesystem::remove(entry.path(), ignored);
  }
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) throw Error(last_system_error());
  if (S_ISDIR(status.st_mode)) throw Error("it is a folder, not a file");
  if (!S_ISREG(status.st_mode)) throw Error("it is a device, a pipe or a socket, not a file");
  descriptor_ = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor_ < 0) throw Error(last_system_error());
  size_ = status.st_size;
}

InputFile::~InputFile() { ::close(descriptor_); }

std::size_t InputFile::read(std::uint64_t offset, std::span<char> buffer) const {
  return read_at(descriptor_, offset, buffer);
}

ScratchFile::ScratchFile() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "oddnote-XXXXXX";
  if (error) throw scratch_error(error.message());
  descriptor_ = ::mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) throw scratch_error(last_system_error());
  ::unlink(name.c_str());
}

ScratchFile::~ScratchFile() { ::close(descriptor_); }

void ScratchFile::append(std::span<const char> bytes) {
  write(size_, bytes);
  size_ += bytes.size();
}

void ScratchFile::write(std::uint64_t offset, std::span<const char> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const auto written =
        ::pwrite(descriptor_, bytes.data() + done, bytes.size() - done, off_t(offset + done));
    if (written < 0 && errno != EINTR) throw scratch_error(last_system_error());
    if (written > 0) done += written;
  }
}

std::size_t ScratchFile::read(std::uint64_t offset, std::span<char> buffer) const {
  return read_at(descriptor_, offset, buffer);
}

std::string read_file(const std::filesystem::path& path, std::uint64_t limit) {
  return read_all(InputFile(path), limit);
}

StagedFile::StagedFile(std::filesystem::path target, std::string_view bytes)
    : StagedFile(
          std::move(target), [&](const Append& append) { append(bytes); }, Durable::yes) {}

StagedFile::StagedFile(std::filesystem::path target, const std::function<void(const Append&)>& write,
                       Durable durable)
    : target_(std::move(target)) {
  std::error_code error;
  if (target_.has_parent_path()) std::filesystem::create_directories(target_.parent_path(), error);
  if (error) throw write_error(target_, error.message());
  static std::atomic<unsigned> serial = 0;
  const std::string prefix = fmt::format(".{}.", target_.filename().string());
  remove_abandoned(target_.parent_path(), prefix);
  staged_ = target_.parent_path() / fmt::format("{}{}.{}.part", prefix, ::getpid(), ++serial);
  const int descriptor = ::open(staged_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (descriptor < 0) throw write_error(target_, last_system_error());
  try {
    write([&](std::string_view bytes) {
      if (!write_all(descriptor, bytes)) throw write_error(target_, last_system_error());
    });
    if (durable == Durable::yes && ::fsync(descriptor) != 0 && errno != EINVAL)
      throw write_error(target_, last_system_error());
  } catch (...) {
    ::close(descriptor);
    ::unlink(staged_.c_str());
    throw;
  }
  ::close(descriptor);
}

StagedFile::~StagedFile() { ::unlink(staged_.c_str()); }

void StagedFile::commit() {
  if (::rename(staged_.c_str(), target_.c_str()) != 0) throw write_error(target_, last_system_error());
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  StagedFile(path, bytes).commit();
}

}  // namespace oddnote::io
