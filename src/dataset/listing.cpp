#include "dataset/listing.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/parallel.hpp"
#include "core/sort_large.hpp"
#include "dataset/account.hpp"
#include "dataset/walk.hpp"
#include "io/archive.hpp"
#include "io/foreign.hpp"
#include "io/location.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kPackedToLoose = 10;  // in bytes; a few loose examples beside the shards are usual

constexpr std::string_view kHidden = "hidden, a README or a licence";
constexpr std::string_view kSystems = "a recycle bin or a system folder";

class Lister {
 public:
  Lister(fs::path root, const Formats& formats, std::string_view encoding)
      : listing_{std::move(root)}, formats_(formats), encoding_(encoding) {}

  void add(const fs::path& input) {
    const std::string prefix =
        input == listing_.root ? "" : input.lexically_relative(listing_.root).string() + '/';
    if (!fs::is_directory(input)) return add_members(input, prefix, io::archive_members(input));

    Walk found = walk(input);
    skip("file", kHidden, prefix, std::move(found.hidden));
    skip("file", "of a report", prefix, std::move(found.reports));
    skip("folder", "hidden", prefix, std::move(found.hidden_folders));
    skip("folder", kSystems, prefix, std::move(found.system));
    skip("link", "looping, or to a folder that was read", prefix, std::move(found.loops));
    for (const auto& [folder, cause] : found.closed) skip("folder", cause, prefix, {folder});
    const std::size_t first = listing_.files.size();
    std::vector<std::string> archives;
    for (std::string& name : found.files) {
      if (is_packed(name)) {
        archives.push_back(std::move(name));
      } else {
        ListedFile& file = listing_.files.emplace_back();
        file.name = prefix + name;
        file.location.file = input / name;
        file.music = formats_.by_name(name);
      }
    }
    if (!archives.empty()) add_archives(input, prefix, archives, first);
  }

  Listing finish() {
    auto& files = listing_.files;
    sort_large(files, [](const ListedFile& file) { return std::string_view(file.name); });
    const auto same = [](const ListedFile& a, const ListedFile& b) { return a.name == b.name; };
    files.erase(std::unique(files.begin(), files.end(), same), files.end());
    return std::move(listing_);
  }

 private:
  void skip(std::string noun, std::string_view reason, const std::string& prefix,
            std::vector<std::string> names) {
    for (std::string& name : names) name.insert(0, prefix);
    leave_unread(listing_.unread, {std::move(noun), std::string(reason), std::move(names)});
  }

  void add_members(const fs::path& archive, const std::string& prefix, std::vector<std::string> members) {
    if (!members.empty()) add_replaced(archive, prefix, members);
    std::set<std::string> systems;
    for (const std::string& member : members) {
      const fs::path path =
          encoding_.empty() ? fs::path(member)
                            : io::readable_name({archive, {member}}, encoding_).lexically_relative(archive);
      const auto system =
          std::ranges::find_if(path, [](const fs::path& part) { return is_system_folder(part.native()); });
      if (system != path.end()) {
        systems.insert(std::accumulate(path.begin(), std::next(system), fs::path(), std::divides()));
      } else if (std::ranges::any_of(path,
                                     [](const fs::path& part) { return is_housekeeping(part.native()); })) {
        skip("file", kHidden, prefix, {member});
      } else {
        listing_.files.push_back({prefix + path.native(), {archive, {member}}, formats_.by_name(path)});
      }
    }
    skip("folder", kSystems, prefix, {systems.begin(), systems.end()});
  }

  // Unpacking keeps the later of two members with one name. But WebDataset gives every sample of a shard, and
  // a sample is known by its several files, which share a key.
  void add_replaced(const fs::path& archive, const std::string& prefix, std::vector<std::string>& members) {
    const io::UnlistedMembers unlisted = io::unlisted_members(archive);
    std::map<std::string_view, std::size_t> sizes;
    for (const std::string& member : unlisted.replaced) ++sizes[sample_key(member)];
    for (const std::string& member : unlisted.replaced) {
      if (sizes[sample_key(member)] > 1 && io::extension_of(archive) != ".zip") {
        members.push_back(member);
      } else {
        skip("file", "replaced by a later member of the same name", prefix, {member});
      }
    }
    skip("file", "a link or a device in an archive", prefix, unlisted.special);
  }

  void add_archives(const fs::path& folder, const std::string& prefix,
                    const std::vector<std::string>& archives, std::size_t first_loose) {
    std::vector<fs::path> packed(archives.size());
    std::ranges::transform(archives, packed.begin(), [&](const std::string& name) { return folder / name; });
    if (!outweigh(packed, std::span(listing_.files).subspan(first_loose))) {
      skip("archive", "beside loose music; name one as an input to read it", prefix, archives);
      return;
    }
    std::vector<std::vector<std::string>> members(archives.size());
    std::vector<std::string> errors(archives.size());
    parallel_for(archives.size(), [&](std::size_t i) {
      try {
        members[i] = io::archive_members(folder / archives[i]);
      } catch (const Error& error) {
        errors[i] = error.what();
      }
    });
    for (std::size_t i = 0; i < archives.size(); ++i) {
      add_members(folder / archives[i], prefix + archives[i] + '/', members[i]);
      if (!errors[i].empty()) listing_.broken.emplace_back(prefix + archives[i], errors[i]);
    }
  }

  Listing listing_;
  const Formats& formats_;
  std::string_view encoding_;
};

}  // namespace

std::string_view sample_key(std::string_view name) {
  return name.substr(0, name.find('.', name.rfind('/') + 1));
}

bool is_packed(const fs::path& file) { return io::is_archive(file) && !io::is_foreign_table(file); }

bool outweigh(std::span<const fs::path> packed, std::span<const ListedFile> files) {
  const auto size = [](const fs::path& file) {
    std::error_code error;
    const std::uintmax_t bytes = fs::file_size(file, error);
    return error ? 0 : bytes;
  };
  std::uintmax_t bytes = 0, loose = 0;
  for (const fs::path& file : packed) bytes += size(file);
  for (std::size_t i = 0; i < files.size() && loose * kPackedToLoose < bytes; ++i)
    loose += files[i].surely_music() ? size(files[i].location.file) : 0;
  return loose * kPackedToLoose < bytes;
}

fs::path common_folder(std::span<const fs::path> paths) {
  fs::path top = paths[0].parent_path();
  for (const fs::path& path : paths) {
    const fs::path folder = path.parent_path();
    if (is_within(folder, top)) continue;
    const auto end = std::mismatch(top.begin(), top.end(), folder.begin(), folder.end()).first;
    fs::path shared;
    for (auto part = top.begin(); part != end; ++part) shared /= *part;
    top = std::move(shared);
  }
  return top;
}

Listing list_files(std::span<const fs::path> inputs, const Formats& formats, std::string_view encoding) {
  Lister lister(inputs.size() == 1 ? inputs[0] : common_folder(inputs), formats, encoding);
  for (const fs::path& input : inputs) lister.add(input);
  return lister.finish();
}

}  // namespace oddnote::dataset
