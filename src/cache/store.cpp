#include "cache/store.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <utility>

#include "io/file_status.hpp"

namespace oddnote::cache {
namespace {

constexpr auto kSaveInterval = std::chrono::milliseconds(200);
constexpr std::size_t kLargestBatch = 8 << 20;
// A file changed this recently could change again with no new timestamp: FAT counts in steps of 2 s.
constexpr auto kTimestampStep = std::chrono::milliseconds(2100);

// Its low half is the row's id, and rows lie in the order of their ids.
io::Hash hash_of(std::string_view key, std::string_view aspect) {
  constexpr std::uint64_t kAspectBits = 0xFFFFF;
  io::Hash hash = io::hash_bytes(key);
  if (aspect.empty()) return hash;
  const io::Hash whole = io::hash_values<io::Hash>(std::array{hash, io::hash_bytes(aspect)});
  hash.low ^= whole.low & kAspectBits;
  hash.high = whole.high;
  return hash;
}

// Ties the bytes to the half of their key's hash that is not the row's id.
std::int64_t checksum(io::Hash key, std::string_view blob) {
  return std::int64_t(io::hash_bytes(blob).low ^ key.high);
}

// A key that changes whenever the file does. Nothing if the file is too fresh for that to hold.
std::optional<std::string> stamp_of(const Location& location) {
  const auto status = location.within.bytes ? std::nullopt : io::file_status(location.file);
  if (!status || status->changed + kTimestampStep > std::chrono::system_clock::now().time_since_epoch())
    return std::nullopt;
  std::error_code ignored;
  return fmt::format("bytes {} {} {} {} {}", status->inode, status->size, status->written.count(),
                     status->changed.count(), std::filesystem::absolute(location.name(), ignored).native());
}

}  // namespace

Store::Store(const std::filesystem::path& folder, std::uint64_t limit)
    : file_(folder / "cache-1.sqlite"), limit_(limit) {
  if (folder.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(folder.parent_path(), ignored);
  ::mkdir(folder.c_str(), S_IRWXU);
  open();
}

Store::~Store() { save(); }

std::filesystem::path Store::default_folder() {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "oddnote"}, {"HOME", ".cache/oddnote"}}) {
    const char* base = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing here sets variables
    if (base != nullptr && *base == '/') return std::filesystem::path(base) / below;
  }
  return {};
}

std::optional<io::Hash> Store::hash_under(const std::optional<std::string>& stamp) {
  io::Hash hash;
  const auto known = stamp ? get(*stamp) : std::nullopt;
  if (!known || known->size() != sizeof hash) return std::nullopt;
  std::memcpy(static_cast<void*>(&hash), known->data(), sizeof hash);
  return hash;
}

std::optional<io::Hash> Store::known_hash(const Location& location) { return hash_under(stamp_of(location)); }

io::Hash Store::content_hash(const Location& location, const io::ByteSource& bytes) {
  const auto stamp = stamp_of(location);
  if (const auto known = hash_under(stamp)) return *known;
  const io::Hash hash = io::hash_source(bytes);
  if (stamp && stamp == stamp_of(location)) put(*stamp, {reinterpret_cast<const char*>(&hash), sizeof hash});
  return hash;
}

std::optional<Entry> Store::find(std::int64_t id) {
  static std::atomic<std::size_t> threads = 0;
  static thread_local const std::size_t thread = threads++;
  std::unique_lock lock(mutex_);
  if (const auto fresh = pending_.entries.find(id); fresh != pending_.entries.end()) return fresh->second;
  if (!database_) return std::nullopt;
  const bool rebuilt = rebuilt_;
  lock.unlock();

  std::optional<Entry> entry;
  try {
    Reader& reader = readers_.at(thread % kReaders);
    const std::lock_guard reading(reader.mutex);
    if (std::exchange(reader.of_rebuilt_file, rebuilt) != rebuilt) reader.database.reset();
    if (!reader.database) reader.database = std::make_unique<Database>(file_);
    entry = reader.database->find(id);
  } catch (const Trouble& trouble) {
    lock.lock();
    if (rebuilt == rebuilt_) recover(trouble);  // or else another thread has met it too
  }
  if (!entry) return std::nullopt;
  lock.lock();
  if (writable_) pending_.used.push_back(id);
  return entry;
}

std::optional<std::string> Store::get(std::string_view key, std::string_view aspect) {
  const io::Hash hash = hash_of(key, aspect);
  std::optional<Entry> entry = find(std::int64_t(hash.low));
  if (!entry || entry->checksum != checksum(hash, entry->blob)) return std::nullopt;
  return std::move(entry->blob);
}

void Store::put(std::string_view key, std::string_view blob, std::string_view aspect) {
  if (blob.size() > limit_ / 8) return;
  const io::Hash hash = hash_of(key, aspect);
  Entry entry{checksum(hash, blob), std::string(blob)};
  const std::lock_guard lock(mutex_);
  if (!database_ || !writable_) return;
  pending_.entries[std::int64_t(hash.low)] = std::move(entry);
  pending_bytes_ += blob.size();
  const bool due = std::chrono::steady_clock::now() - last_save_ > kSaveInterval;
  if (due || pending_bytes_ > std::min<std::uint64_t>(kLargestBatch, limit_ / 8)) save();
}

void Store::open() {
  try {
    database_ = std::make_unique<Database>(file_);
  } catch (const Trouble& trouble) {
    recover(trouble);
  }
}

void Store::save() {
  const Batch batch = std::exchange(pending_, {});
  pending_bytes_ = 0;
  if (!database_ || !writable_ || (batch.entries.empty() && batch.used.empty())) return;
  try {
    writable_ = database_->save(batch, limit_);
  } catch (const Trouble& trouble) {
    writable_ = trouble.corrupt;  // a full disk or a held lock would only cost the same time again
    recover(trouble);
  }
  last_save_ = std::chrono::steady_clock::now();
}

// A corrupt file is replaced, once.
void Store::recover(const Trouble& trouble) {
  if (!trouble.corrupt) return;
  database_.reset();
  if (std::exchange(rebuilt_, true)) return;
  Database::remove(file_);
  open();
}

}  // namespace oddnote::cache
