#include "audio/embedding/hub.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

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
  std::string sha256;  ///< of a pinned file
};

constexpr std::string_view kHubPrefix = "hf:";
constexpr std::string_view kPinnedName = "clap";
constexpr std::uint64_t kMostRefBytes = 100;
constexpr std::size_t kCommitDigits = 40;
constexpr std::size_t kSha256Digits = 64;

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
  if (name == kPinnedName)
    return {"Xenova", "clap-htsat-unfused", "c28f2883575e590e04d3146ff0713c2448d691ba",
            "onnx/audio_model.onnx", "a1c2b43c44f71e0fa841a4b86700886c199bf87699ea45632c4d831bc6c88957"};
  if (!name.starts_with(kHubPrefix)) {
    throw Error(fmt::format(
        "there is no model or file called {}; give an ONNX file, its folder or hf:OWNER/REPOSITORY/FILE",
        name));
  }
  std::string rest(name.substr(kHubPrefix.size()));
  const std::size_t first = rest.find('/');
  const std::size_t second = rest.find('/', first + 1);
  const std::size_t at = std::min(rest.find('@', first), second);
  if (at < second) rest[at] = '/';
  if (second == std::string::npos || !is_plain_hub_path(rest))
    throw Error(fmt::format("{} is not of the form hf:OWNER/REPOSITORY/FILE", name));
  return {rest.substr(0, first), rest.substr(first + 1, at - first - 1),
          at < second ? rest.substr(at + 1, second - at - 1) : "main", rest.substr(second + 1)};
}

// As Hugging Face's clients do: `~` is the home folder, and `$NAME` or `${NAME}` a variable that is set.
std::string expand_hub_path(std::string path) {
  if (path == "~" || path.starts_with("~/")) path.replace(0, 1, hub_setting("HOME", "."));
  const auto in_name = [&](std::size_t i) {
    return i < path.size() && (std::isalnum(static_cast<unsigned char>(path[i])) != 0 || path[i] == '_');
  };
  for (std::size_t sign = path.find('$'); sign != std::string::npos; sign = path.find('$', sign)) {
    const std::size_t braces = path[sign + 1] == '{' ? 1 : 0;
    const std::size_t begin = sign + 1 + braces;
    std::size_t end = begin;
    while (in_name(end)) ++end;
    const char* const value = std::getenv(path.substr(begin, end - begin).c_str());
    if (value == nullptr || (braces > 0 && path[end] != '}')) {
      ++sign;
      continue;
    }
    path.replace(sign, end + braces - sign, value);
    sign += std::string_view(value).size();
  }
  return path;
}

std::filesystem::path hub_cache_folder(const HubFile& file) {
  const std::string home = hub_setting("HF_HOME", hub_setting("XDG_CACHE_HOME", "~/.cache") + "/huggingface");
  const std::filesystem::path hub =
      expand_hub_path(hub_setting("HF_HUB_CACHE", hub_setting("HUGGINGFACE_HUB_CACHE", home + "/hub")));
  return hub / fmt::format("models--{}--{}", file.owner, file.repository);
}

bool is_present(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// A file lies in `snapshots`, under its commit. `refs` gives the commit of each branch or tag.
std::optional<std::filesystem::path> find_in_hub_cache(const HubFile& file) {
  const std::filesystem::path folder = hub_cache_folder(file);
  std::vector<std::string> snapshots = {file.revision};
  if (const std::filesystem::path ref = folder / "refs" / file.revision; is_present(ref))
    snapshots.emplace(snapshots.begin(), io::trim(io::read_file(ref, kMostRefBytes)));
  for (const std::string& snapshot : snapshots) {
    std::filesystem::path path = folder / "snapshots" / snapshot / file.path;
    if (is_present(path)) return path;
  }
  return std::nullopt;
}

bool is_hexadecimal(std::string_view text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

// A proxy's login page would otherwise stay in the cache for good.
void require_onnx(const std::filesystem::path& path) {
  constexpr char kVersionField = 0x08;  // ONNX files open with their ir_version
  std::array<char, 1> first{};
  if (io::InputFile(path).read(0, first) == 0 || first[0] != kVersionField)
    throw Error("the answer is not an ONNX file");
}

// The hub states the SHA-256 of each large file, as its linked entity tag.
void require_checksum(const Download& download, const HubFile& file) {
  std::string expected = file.sha256.empty() ? download.header("x-linked-etag") : file.sha256;
  std::erase(expected, '"');
  if (is_hexadecimal(expected, kSha256Digits) && download.sha256() != expected)
    throw Error(fmt::format("its SHA-256 is {}, and should be {}", download.sha256(), expected));
}

std::filesystem::path download_into_hub_cache(const std::string& address, const HubFile& file) try {
  const std::filesystem::path folder = hub_cache_folder(file);
  const Download download(address, folder.parent_path());
  require_onnx(download.file());
  require_checksum(download, file);
  std::string commit = download.header("x-repo-commit");
  if (!is_hexadecimal(commit, kCommitDigits)) commit = file.revision;  // a plain mirror names none
  std::filesystem::path path = folder / "snapshots" / commit / file.path;
  download.keep_as(path);
  if (commit != file.revision) {
    io::write_file(folder / "refs" / file.revision, commit);
  }
  return path;
} catch (const Cancelled&) {
  throw;
} catch (const std::runtime_error& error) {
  throw Error(fmt::format("cannot download {}: {}", address, error.what()));
}

std::filesystem::path only_network_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> networks;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() == ".onnx" && !path.filename().string().starts_with('.')) networks.push_back(path);
  }
  if (networks.size() == 1) return networks.front();
  throw Error(fmt::format("the folder {} holds {} ONNX files, and a model's folder holds one",
                          folder.string(), networks.size()));
}

}  // namespace

std::filesystem::path find_model(std::string_view name_or_file) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(name_or_file, ignored)) return name_or_file;
  // A collection of drum samples may well have a folder of this name.
  if (name_or_file != kPinnedName && std::filesystem::is_directory(name_or_file, ignored))
    return only_network_in(name_or_file);
  const HubFile file = hub_file_named(name_or_file);
  if (const auto cached = find_in_hub_cache(file)) return *cached;

  const std::string offline = io::lower(hub_setting("HF_HUB_OFFLINE"));
  if (offline == "1" || offline == "true" || offline == "yes" || offline == "on") {
    throw Error(fmt::format("the model {} is not in {}, and HF_HUB_OFFLINE forbids downloading it",
                            name_or_file, hub_cache_folder(file).string()));
  }
  std::string endpoint = hub_setting("HF_ENDPOINT", "https://huggingface.co");
  if (endpoint.ends_with('/')) endpoint.pop_back();
  begin_stage("Downloading the model");
  return download_into_hub_cache(
      fmt::format("{}/{}/{}/resolve/{}/{}", endpoint, file.owner, file.repository, file.revision, file.path),
      file);
}

}  // namespace oddnote::audio
