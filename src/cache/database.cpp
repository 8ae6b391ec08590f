#include "cache/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <system_error>

namespace oddnote::cache {
namespace {

constexpr int kLockWaitMilliseconds = 2000;

int check(int code) {
  if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) throw Trouble(code);
  return code;
}

void run_once(sqlite3_stmt* statement, std::int64_t first, std::int64_t second) {
  sqlite3_bind_int64(statement, 1, first);
  sqlite3_bind_int64(statement, 2, second);
  sqlite3_step(statement);
  check(sqlite3_reset(statement));
}

}  // namespace

// Our own statements are right, so a plain error means that the tables are not ours.
Trouble::Trouble(int code)
    : corrupt(code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
              code == SQLITE_TOOBIG) {}

void Database::Closer::operator()(sqlite3* connection) const { sqlite3_close(connection); }
void Database::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Database::Database(const std::filesystem::path& file)
    : opened_(std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1)) {
  ::mknod(file.c_str(), S_IFREG | S_IRUSR | S_IWUSR, 0);  // SQLite would let others read it
  sqlite3* connection = nullptr;
  const int code = sqlite3_open_v2(file.c_str(), &connection,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  check(code);
  sqlite3_busy_timeout(connection, kLockWaitMilliseconds);
  // A power cut may then corrupt the file, which costs only a rebuild.
  execute("PRAGMA synchronous = OFF; PRAGMA cell_size_check = ON");
  if (ask("PRAGMA user_version") == 0) create_tables();
  find_ = prepare("SELECT checksum, blob FROM entries WHERE id = ?");
}

void Database::remove(const std::filesystem::path& file) {
  std::error_code ignored;
  for (const char* suffix : {"-wal", "-shm", ""}) std::filesystem::remove(file.native() + suffix, ignored);
}

// Times of use have their own table, so that a read does not rewrite a blob.
void Database::create_tables() {
  // Of two processes that switch to a write-ahead log at once, one fails without waiting; either will do.
  sqlite3_exec(connection_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
  execute(
      "BEGIN IMMEDIATE;"
      "CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, checksum INTEGER, blob BLOB);"
      "CREATE TABLE IF NOT EXISTS uses (id INTEGER PRIMARY KEY, time INTEGER);"
      "PRAGMA user_version = 1;"
      "COMMIT");
}

Database::Statement Database::prepare(const char* sql) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr));
  return Statement(statement);
}

void Database::execute(const char* sql) {
  check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

std::int64_t Database::ask(const char* sql) {
  const Statement statement = prepare(sql);
  check(sqlite3_step(statement.get()));
  return sqlite3_column_int64(statement.get(), 0);
}

std::optional<Entry> Database::find(std::int64_t id) {
  std::optional<Entry> entry;
  sqlite3_bind_int64(find_.get(), 1, id);
  if (sqlite3_step(find_.get()) == SQLITE_ROW) {
    entry = {sqlite3_column_int64(find_.get(), 0), {}};
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(find_.get(), 1));
    if (bytes != nullptr) entry->blob.assign(bytes, sqlite3_column_bytes(find_.get(), 1));
  }
  check(sqlite3_reset(find_.get()));
  return entry;
}

bool Database::save(const Batch& batch, std::uint64_t limit) {
  execute("BEGIN IMMEDIATE");
  try {
    write(batch);
    const bool has_room = evict(limit);
    execute(has_room ? "COMMIT" : "ROLLBACK");
    return has_room;
  } catch (const Trouble&) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::write(const Batch& batch) {
  const Statement insert = prepare("REPLACE INTO entries VALUES (?, ?, ?)");
  const Statement touch = prepare("REPLACE INTO uses VALUES (?, ?)");
  auto ids = batch.used;
  for (const auto& [id, entry] : batch.entries) {
    check(sqlite3_bind_blob64(insert.get(), 3, entry.blob.data(), entry.blob.size(), SQLITE_STATIC));
    run_once(insert.get(), id, entry.checksum);
    ids.push_back(id);
  }
  std::ranges::sort(ids);  // each page is then visited once
  for (const std::int64_t id : ids) run_once(touch.get(), id, opened_);
}

// An eighth of the entries go at a time, since finding the oldest reads the whole table of uses.
bool Database::evict(std::uint64_t limit) {
  const auto bytes_used = [&] {
    return std::uint64_t((ask("PRAGMA page_count") - ask("PRAGMA freelist_count")) * ask("PRAGMA page_size"));
  };
  while (bytes_used() > limit) {
    const auto oldest = fmt::format("(SELECT id FROM uses WHERE time != {} ORDER BY time, id LIMIT {})",
                                    opened_, ask("SELECT count(*) FROM uses") / 8 + 1);
    execute(
        fmt::format("DELETE FROM entries WHERE id IN {0}; DELETE FROM uses WHERE id IN {0}", oldest).c_str());
    if (sqlite3_changes(connection_.get()) == 0) return false;
  }
  return true;
}

}  // namespace oddnote::cache
