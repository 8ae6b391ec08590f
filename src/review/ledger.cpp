#include "review/ledger.hpp"

#include <algorithm>
#include <chrono>

#include "core/free_memory.hpp"
#include "report/page/page_data.hpp"
#include "review/file_stamp.hpp"
#include "verdicts/file.hpp"
#include "verdicts/history.hpp"

namespace oddnote::review {
namespace {

// After all others, even if another reviewer's clock is ahead of ours.
std::int64_t time_after(std::span<const Verdict> verdicts) {
  using namespace std::chrono;
  std::int64_t time = duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
  for (const Verdict& verdict : verdicts) time = std::max(time, verdict.time + 1);
  return time;
}

}  // namespace

void Ledger::refresh(const Snapshot& snapshot) {
  const std::string revision = snapshot.stamp + '.' + file_stamp(folder_ / verdicts::kFileName);
  if (revision == state_.revision) return;
  verdicts_ = verdicts::merge(snapshot.report.verdicts, verdicts::kept_in(folder_)).verdicts;
  state_ = {revision, report::outcomes_json(report::outcomes_of(snapshot.report, snapshot.items, verdicts_))};
  return_free_memory();  // or each of the server's threads would keep the memory of that for itself
}

Ledger::State Ledger::state(const Snapshot& snapshot) {
  const std::lock_guard lock(mutex_);
  refresh(snapshot);
  return state_;
}

std::int64_t Ledger::add(const Snapshot& snapshot, std::vector<Verdict> verdicts) {
  const std::lock_guard lock(mutex_);
  refresh(snapshot);
  const std::int64_t time = time_after(verdicts_);
  for (Verdict& verdict : verdicts) verdict.time = time;
  add_verdicts(folder_, verdicts);
  return time;
}

// An `undo` that has the very time of its verdict comes straight after it, and so cannot meet a later one.
void Ledger::withdraw(const Snapshot& snapshot, std::int64_t time, const ItemResult* only) {
  const std::lock_guard lock(mutex_);
  refresh(snapshot);
  const std::vector<const Verdict*> standing = verdicts::in_force(verdicts_);
  const auto found = snapshot.items.find(standing);
  const auto item = only != nullptr ? snapshot.items.with_id(only->id) : std::nullopt;
  const std::int64_t undo_time = time != 0 ? time : time_after(verdicts_);
  std::vector<Verdict> undos;
  for (std::size_t v = 0; v < standing.size(); ++v) {
    const Verdict& verdict = *standing[v];
    if (verdict.time != time || (item && found[v].subject != item)) continue;
    undos.push_back(
        {.id = verdict.id, .label = verdict.label, .action = Verdict::Action::undo, .time = undo_time});
  }
  add_verdicts(folder_, undos);
}

}  // namespace oddnote::review
