#include "index/inventory.hpp"

#include <array>
#include <atomic>
#include <unordered_set>

#include "core/parallel.hpp"
#include "dataset/walk.hpp"
#include "io/archive.hpp"
#include "io/file_status.hpp"
#include "io/hash.hpp"

namespace oddnote::indexing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

struct FileStates {
  std::uint64_t digest = 0;  // whatever the order of the files
  bool settled = true;
};

// File times step with the kernel's tick. Those of FAT and HFS+ are whole seconds, and step by up to two.
FileStates states_of(std::span<const std::string> files, io::FileStatus::Time since) {
  std::atomic<std::uint64_t> digest = 0;
  std::atomic<bool> settled = true;
  parallel_for(files.size(), [&](std::size_t i) {
    const auto [inode, size, written, changed] = io::file_status(files[i]).value_or(io::FileStatus());
    const std::array state = {io::hash_bytes(files[i]).low, inode, size, written.count(), changed.count()};
    digest += io::hash_values<std::uint64_t>(state).low;
    if (changed + (changed % 1s == 0s ? 2100ms : 12ms) > since) settled = false;
  });
  return {digest, settled};
}

void each_table(const Source& source, const auto& visit) {
  visit(source.path);
  for (const fs::path& file : source.inputs) visit(file);
  for (const fs::path& file : source.also_read) visit(file);
  for (const Source& part : source.parts) each_table(part, visit);
}

// An archive stands for the files in it.
std::vector<fs::path> outer_files(std::span<const fs::path> files) {
  std::vector<fs::path> outer;
  bool last_is_archive = false;
  for (const fs::path& file : files) {
    if (last_is_archive && dataset::is_within(file, outer.back())) continue;
    const Location location = io::located(file).value_or(Location{file});
    outer.push_back(location.file);
    last_is_archive = !location.within.member.empty();
  }
  return outer;
}

}  // namespace

Inventory::Inventory(const Dataset& dataset, const Options& options) {
  const Source& source = dataset.source;
  for (const fs::path& input : source.inputs.empty() ? std::vector{source.path} : source.inputs) {
    if (std::error_code ignored; fs::is_directory(input, ignored)) folders_.push_back(input);
  }
  const std::vector<std::string> walked = files_in_folders();
  std::unordered_set<std::string_view> known(walked.begin(), walked.end());  // `add` takes no temporary
  std::vector<std::string> named;
  std::vector<char> names;
  const auto add = [&](const fs::path& file) {
    if (file.empty() || !known.insert(file.native()).second || dataset::is_report_file(file)) return;
    const std::string& name = named.emplace_back(fs::absolute(file));
    names.insert(names.end(), name.c_str(), name.c_str() + name.size() + 1);
  };
  const fs::path model = options.model;
  add(model);
  each_table(source, add);
  const std::vector<fs::path> describing = outer_files(dataset.described_by);
  for (const fs::path& file : describing) add(file);
  for (const Item& item : dataset.items) {
    add(item.file);
    for (const Partner& partner : item.partners) add(partner.location.file);
  }
  files_ = Flat(std::move(names));
  for (const auto* files : {&walked, &std::as_const(named)}) {
    const auto [digest, settled] = states_of(*files, dataset.listed_at.time_since_epoch());
    digest_ += digest;
    settled_ = settled_ && settled;
  }
}

std::vector<std::string> Inventory::files_in_folders() const {
  std::vector<std::string> files;
  for (const std::string& folder : folders_) {
    for (const std::string& name : dataset::walk(folder).files)
      files.emplace_back(folder).append("/").append(name);
  }
  return files;
}

bool Inventory::is_current() const {
  if (!settled_) return false;
  std::vector<std::string> files = files_in_folders();
  for (std::size_t place = 0; place < files_.size();) place += files.emplace_back(&files_[place]).size() + 1;
  return states_of(files, {}).digest == digest_;
}

}  // namespace oddnote::indexing
