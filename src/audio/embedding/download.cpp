#include "audio/embedding/download.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <vector>

#include "core/parallel.hpp"
#include "io/file.hpp"
#include "oddnote/error.hpp"

namespace oddnote::audio {
namespace {

constexpr auto kDownloadPoll = std::chrono::milliseconds(20);
constexpr std::uint64_t kMostComplaintBytes = 1 << 16;

// A folder of its own for one download, so that several processes may fetch the same file at once.
class DownloadFolder {
 public:
  explicit DownloadFolder(const std::filesystem::path& parent)
      : path_((parent / ".download-XXXXXX").string()) {
    std::filesystem::create_directories(parent);
    if (mkdtemp(path_.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), parent.string());
  }
  ~DownloadFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  DownloadFolder(const DownloadFolder&) = delete;
  DownloadFolder& operator=(const DownloadFolder&) = delete;

  std::string file(std::string_view name) const { return fmt::format("{}/{}", path_, name); }

 private:
  std::string path_;
};

// Whether the program succeeded. It is stopped if the caller cancels.
bool run_to_end(std::vector<std::string> words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  if (const int error = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ);
      error != 0) {
    throw std::system_error(error, std::generic_category(), "that takes the program " + words[0]);
  }
  int status = -1;
  try {
    for (; waitpid(child, &status, WNOHANG) == 0; std::this_thread::sleep_for(kDownloadPoll))
      check_cancelled();
  } catch (...) {
    kill(child, SIGTERM);
    waitpid(child, &status, 0);
    throw;
  }
  check_cancelled();  // Ctrl-C reaches the child too
  return status == 0;
}

}  // namespace

void download(const std::string& address, const std::filesystem::path& target,
              const std::function<void(const std::filesystem::path&)>& check) try {
  const DownloadFolder folder(target.parent_path());
  const std::string body = folder.file("body");
  const std::string complaints = folder.file("complaints");
  // It gives up on a server that is silent for a minute.
  if (!run_to_end({"curl", "--stderr", complaints, "--silent", "--show-error", "--fail", "--location",
                   "--proto", "=http,https", "--connect-timeout", "60", "--speed-time", "60", "--output",
                   body, "--url", address})) {
    const std::string complaint = io::read_file(complaints, kMostComplaintBytes);
    throw Error(complaint.substr(0, complaint.find('\n')));
  }
  check(body);
  std::filesystem::rename(body, target);
} catch (const Cancelled&) {
  throw;
} catch (const std::runtime_error& error) {
  throw Error(fmt::format("cannot download {}: {}", address, error.what()));
}

}  // namespace oddnote::audio
