#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "cache/database.hpp"
#include "io/hash.hpp"
#include "oddnote/location.hpp"

namespace oddnote::cache {

/// Keeps results between scans. Any number of threads and processes may share a folder. It never throws for
/// trouble of its own, and never gives wrong bytes: when it is corrupt, locked, full or read-only, it
/// forgets.
class Store {
 public:
  static constexpr std::uint64_t kDefaultLimit = 4ULL << 30;

  /// Past `limit` bytes, the entries that were used longest ago go. An empty `folder` keeps nothing.
  explicit Store(const std::filesystem::path& folder, std::uint64_t limit = kDefaultLimit);
  /// Saves what is still pending. Until then, entries are saved in batches a fraction of a second apart.
  ~Store();

  /// `$XDG_CACHE_HOME/oddnote`, else `~/.cache/oddnote`, else empty.
  static std::filesystem::path default_folder();

  /// Equals `io::hash_source` of `bytes`, which were opened from `location`, and throws what that does. It
  /// reads them only if the file or the archive may have changed.
  io::Hash content_hash(const Location& location, const io::ByteSource& bytes);

  std::optional<std::string> get(std::string_view key);
  void put(std::string_view key, std::string_view blob);

 private:
  void open();
  void save();
  void recover(const Trouble& trouble);

  std::filesystem::path file_;
  std::uint64_t limit_;
  std::mutex mutex_;
  std::unique_ptr<Database> database_;
  Batch pending_;
  std::size_t pending_bytes_ = 0;
  std::chrono::steady_clock::time_point last_save_ = std::chrono::steady_clock::now();
  bool writable_ = true;
  bool rebuilt_ = false;
};

}  // namespace oddnote::cache
