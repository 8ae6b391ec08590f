#include "review/session.hpp"

#include "review/file_stamp.hpp"

namespace oddnote::review {

Session::Session(const std::filesystem::path& folder, std::optional<Report> report)
    : folder(folder), ledger(folder), rescan(folder) {
  if (report) snapshot_ = std::make_shared<Snapshot>(std::move(*report), file_stamp(folder / "report.json"));
}

std::shared_ptr<const Snapshot> Session::snapshot() {
  const std::lock_guard lock(mutex_);
  const std::string stamp = file_stamp(folder / "report.json");
  if (!snapshot_ || snapshot_->stamp != stamp) {
    snapshot_.reset();  // so that two are not in memory at once
    snapshot_ = std::make_shared<Snapshot>(read_report(folder / "report.json"), stamp);
  }
  return snapshot_;
}

}  // namespace oddnote::review
