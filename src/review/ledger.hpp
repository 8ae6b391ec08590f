#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

#include "review/snapshot.hpp"

namespace oddnote::review {

/// The verdicts of a report's folder. The file is the only record, so other tabs and processes may add to it.
/// Any thread may call. Each function throws `Error`.
class Ledger {
 public:
  explicit Ledger(std::filesystem::path folder) : folder_(std::move(folder)) {}

  struct State {
    std::string revision;  ///< changes with the verdicts
    std::string outcomes;  ///< as `report::outcomes_json` gives them
  };
  State state(const Snapshot& snapshot);

  /// Puts them on the disk under one time, which it returns and which no other verdict has.
  std::int64_t add(const Snapshot& snapshot, std::vector<Verdict> verdicts);

  /// Withdraws the verdicts of that time, or only those on one item. Later ones stand.
  void withdraw(const Snapshot& snapshot, std::int64_t time, const ItemResult* only);

 private:
  void refresh(const Snapshot& snapshot);

  std::filesystem::path folder_;
  std::mutex mutex_;
  std::vector<Verdict> verdicts_;
  State state_;
};

}  // namespace oddnote::review
