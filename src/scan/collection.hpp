// The second step of a scan: the items as people's verdicts leave them.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "scan/load/contents.hpp"

namespace oddnote::scanning {

struct Collection {
  std::vector<Entry> entries;     ///< in an order that depends on their content alone
  std::vector<Verdict> verdicts;  ///< tied to the items that they name
  Remarks remarks;
};

/// Sampling and rounding in the detectors follow this order, and so do not depend on that of the rows.
void sort_by_content(std::vector<Entry>& entries);

/// Gives an entry of an indexed collection, with all its content.
using EntryAt = std::function<std::shared_ptr<const Entry>(std::size_t)>;

/// `entries` must outlive the result.
EntryAt entries_in(std::span<const Entry> entries);

Collection apply_verdicts(std::vector<Entry> entries, std::vector<Verdict> verdicts);

}  // namespace oddnote::scanning
