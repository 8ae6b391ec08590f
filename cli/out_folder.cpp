#include "cli/out_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "oddnote/error.hpp"

namespace oddnote::cli {

void require_writable(const std::filesystem::path& folder) {
  if (folder.empty()) throw Error("--out needs the name of a folder");
  std::filesystem::path existing = std::filesystem::absolute(folder);
  for (std::error_code ignored; !std::filesystem::exists(existing, ignored);)
    existing = existing.parent_path();
  if (!std::filesystem::is_directory(existing))
    throw Error(fmt::format("--out: {} is not a folder", existing.string()));
  if (access(existing.c_str(), W_OK) != 0)
    throw Error(fmt::format("--out: {} cannot be written to", existing.string()));
}

}  // namespace oddnote::cli
