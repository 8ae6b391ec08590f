#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace oddnote::audio {

/// Fetches an HTTP or HTTPS address with the program curl, which follows the usual settings for proxies and
/// certificates. `target` appears only once all has arrived and `check`, given the file, has not thrown.
/// Throws `Error` or `Cancelled`.
void download(const std::string& address, const std::filesystem::path& target,
              const std::function<void(const std::filesystem::path&)>& check);

}  // namespace oddnote::audio
