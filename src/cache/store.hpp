#pragma once

#include <array>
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
  /// The same, if it is known without opening the file.
  std::optional<io::Hash> known_hash(const Location& location);

  /// The few aspects of one key lie side by side, and are read and written faster than as many keys.
  std::optional<std::string> get(std::string_view key, std::string_view aspect = {});
  void put(std::string_view key, std::string_view blob, std::string_view aspect = {});

 private:
  /// Threads read through connections of their own, so that they need not wait for each other.
  struct Reader {
    std::mutex mutex;
    std::unique_ptr<Database> database;
    bool of_rebuilt_file = false;
  };
  static constexpr std::size_t kReaders = 8;

  std::optional<io::Hash> hash_under(const std::optional<std::string>& stamp);
  std::optional<Entry> find(std::int64_t id);
  void open();
  void save();
  void recover(const Trouble& trouble);

  std::filesystem::path file_;
  std::uint64_t limit_;
  std::array<Reader, kReaders> readers_;
  std::mutex mutex_;  // guards what follows
  std::unique_ptr<Database> database_;
  Batch pending_;
  std::size_t pending_bytes_ = 0;
  std::chrono::steady_clock::time_point last_save_ = std::chrono::steady_clock::now();
  bool writable_ = true;
  bool rebuilt_ = false;
};

}  // namespace oddnote::cache
