#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>

#include "review/ledger.hpp"
#include "review/rescan.hpp"
#include "review/snapshot.hpp"

namespace oddnote::review {

/// All that a server knows. Any thread may use it.
class Session {
 public:
  Session(const std::filesystem::path& folder, std::optional<Report> report);

  /// The report as the folder has it now, whoever scanned last. Throws `Error`.
  std::shared_ptr<const Snapshot> snapshot();

  const std::filesystem::path folder;
  Ledger ledger;
  Rescan rescan;

 private:
  std::mutex mutex_;
  std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace oddnote::review
