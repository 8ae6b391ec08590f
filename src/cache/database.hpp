#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace oddnote::cache {

/// SQLite failed.
struct Trouble : std::exception {
  explicit Trouble(int code);
  bool corrupt;  ///< the file is at fault, not the disk or a lock
};

struct Entry {
  std::int64_t checksum = 0;
  std::string blob;
};

struct Batch {
  std::map<std::int64_t, Entry> entries;
  std::vector<std::int64_t> used;  ///< ids that were read
};

/// The SQLite file under a `Store`, for one thread at a time. Every call may throw `Trouble`.
class Database {
 public:
  explicit Database(const std::filesystem::path& file);
  static void remove(const std::filesystem::path& file);

  std::optional<Entry> find(std::int64_t id);
  /// Writes the batch, and evicts what other runs used longest ago until the entries fit in `limit` bytes. If
  /// this run's own entries fill it, writes nothing and returns false: evicting those would leave a
  /// collection that is larger than the cache with no hits at all.
  bool save(const Batch& batch, std::uint64_t limit);

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Closer>;

  Statement prepare(const char* sql);
  void execute(const char* sql);
  std::int64_t ask(const char* sql);
  void create_tables();
  void write(const Batch& batch);
  bool evict(std::uint64_t limit);

  std::unique_ptr<sqlite3, Closer> connection_;
  Statement find_;
  std::int64_t opened_;  ///< microseconds since 1970; marks what this run has used
};

}  // namespace oddnote::cache
