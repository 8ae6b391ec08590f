#include "report/export/file_states.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "io/hash.hpp"
#include "io/location.hpp"
#include "io/reading_order.hpp"
#include "oddnote/error.hpp"
#include "verdicts/subjects.hpp"

namespace oddnote::report {
namespace {

std::optional<io::Hash> hash_if_there(const Location& location) {
  try {
    return io::hash_source(*io::open(location));
  } catch (const Error&) {
    return std::nullopt;
  }
}

FileState file_state(const ItemResult& item, const std::optional<io::Hash>& now) {
  if (!now) return FileState::gone;
  const std::string_view then = verdicts::hash_in(item.book.empty() ? item.content : item.book);
  const bool unknown = item.within.piece != 0 && item.book.empty();  // as in format 1
  return unknown || io::hash_within(*now, item.within).hex() == then ? FileState::as_scanned
                                                                     : FileState::changed;
}

}  // namespace

void FileStates::check(std::span<const ItemResult* const> items) {
  std::vector<const ItemResult*> unread;
  for (const ItemResult* item : items) {
    if (states_.try_emplace(item, FileState::as_scanned).second && !item->file.empty())
      unread.push_back(item);
  }
  if (unread.empty()) return;
  const auto recordings =
      io::by_recording(unread.size(), [&](std::size_t i) { return unread[i]->location(); });
  parallel_for("Checking files", recordings.size(), [&](std::size_t r) {
    const auto now = hash_if_there(unread[recordings[r][0]]->location());
    for (const std::size_t i : recordings[r]) states_.at(unread[i]) = file_state(*unread[i], now);
  });
}

}  // namespace oddnote::report
