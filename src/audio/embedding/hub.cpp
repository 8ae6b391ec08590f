#include "audio/embedding/hub.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <optional>
#include <string>
#include <system_error>

#include "audio/embedding/download.hpp"
#include "core/parallel.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::audio {
namespace {

struct HubFile {
  std::string owner;
  std::string repository;
  std::string revision;
  std::string path;
};

constexpr std::string_view kHubPrefix = "hf:";
constexpr std::uint64_t kMostRefBytes = 100;

std::string hub_setting(const char* name, const std::string& otherwise = {}) {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

// Parts that need no escaping in an address and cannot climb out of the cache.
bool is_plain_hub_path(std::string_view text) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.' || c == '/';
  };
  const std::string framed = fmt::format("/{}/", text);
  return std::ranges::all_of(text, plain) && framed.find("//") == std::string::npos &&
         framed.find("/.") == std::string::npos;
}

HubFile hub_file_named(std::string_view name) {
  // Pinned, so that the name means the same network for everyone.
  if (name == "clap")
    return {"Xenova", "clap-htsat-unfused", "c28f2883575e590e04d3146ff0713c2448d691ba",
            "onnx/audio_model.onnx"};
  if (!name.starts_with(kHubPrefix)) {
    throw Error(fmt::format(
        "there is no model or file called {}; give clap, hf:OWNER/REPOSITORY/FILE or an ONNX file", name));
  }
  const std::string rest(name.substr(kHubPrefix.size()));
  if (!is_plain_hub_path(rest) || std::ranges::count(rest, '/') < 2) {
    throw Error(fmt::format("{} is not of the form hf:OWNER/REPOSITORY/FILE", name));
  }
  const std::size_t first = rest.find('/');
  const std::size_t second = rest.find('/', first + 1);
  return {rest.substr(0, first), rest.substr(first + 1, second - first - 1), "main", rest.substr(second + 1)};
}

std::filesystem::path hub_cache_folder(const HubFile& file) {
  const std::string caches = hub_setting("XDG_CACHE_HOME", hub_setting("HOME", ".") + "/.cache");
  const std::filesystem::path hub =
      hub_setting("HF_HUB_CACHE", hub_setting("HF_HOME", caches + "/huggingface") + "/hub");
  return hub / fmt::format("models--{}--{}", file.owner, file.repository);
}

bool is_present(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// Hugging Face's own clients file a branch under its commit, which they note in `refs`.
std::optional<std::filesystem::path> cached_by_hub_client(const HubFile& file) {
  const std::filesystem::path folder = hub_cache_folder(file);
  const std::filesystem::path ref = folder / "refs" / file.revision;
  if (!is_present(ref)) return std::nullopt;
  const std::filesystem::path path =
      folder / "snapshots" / io::trim(io::read_file(ref, kMostRefBytes)) / file.path;
  return is_present(path) ? std::optional(path) : std::nullopt;
}

// A proxy's login page would otherwise stay in the cache for good.
void require_onnx(const std::filesystem::path& path) {
  constexpr char kVersionField = 0x08;  // ONNX files open with their ir_version
  std::array<char, 1> first{};
  if (io::InputFile(path).read(0, first) == 0 || first[0] != kVersionField)
    throw Error("the answer is not an ONNX file");
}

}  // namespace

std::filesystem::path find_model(std::string_view name_or_file) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(name_or_file, ignored)) return name_or_file;
  const HubFile file = hub_file_named(name_or_file);
  std::filesystem::path path = hub_cache_folder(file) / "snapshots" / file.revision / file.path;
  if (is_present(path)) return path;
  if (const auto cached = cached_by_hub_client(file)) return *cached;

  const std::string offline = io::lower(hub_setting("HF_HUB_OFFLINE"));
  if (offline == "1" || offline == "true" || offline == "yes" || offline == "on") {
    throw Error(fmt::format("the model {} is not at {}, and HF_HUB_OFFLINE forbids downloading it",
                            name_or_file, path.string()));
  }
  std::string endpoint = hub_setting("HF_ENDPOINT", "https://huggingface.co");
  if (endpoint.ends_with('/')) endpoint.pop_back();
  begin_stage("Downloading the model");
  download(
      fmt::format("{}/{}/{}/resolve/{}/{}", endpoint, file.owner, file.repository, file.revision, file.path),
      path, require_onnx);
  return path;
}

}  // namespace oddnote::audio
