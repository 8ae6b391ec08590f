#pragma once

#include <filesystem>
#include <string>
#include <unordered_set>
#include <vector>

#include "evaluate/subject.hpp"

namespace oddnote::evaluating {

/// A user's list of known faults. An id names an item outright, or by its file name without the extension.
class Truth {
 public:
  Truth() = default;
  /// Reads the column `id`. If there is a column `fault` or `kind`, then `mislabel` and `outlier` mean a
  /// wrong label, `damage` and `distortion` a broken item, and other rows are skipped with a note; if there
  /// is none, every row means a wrong label. Throws `Error`.
  Truth(const std::filesystem::path& file, std::vector<std::string>& notes);

  /// Per item: its label is known to be wrong.
  std::vector<bool> mislabelled(const Subject& subject) const;
  /// Per item: it is mislabelled or broken.
  std::vector<bool> faulty(const Subject& subject) const;

 private:
  std::unordered_set<std::string> mislabelled_;
  std::unordered_set<std::string> faulty_;
};

}  // namespace oddnote::evaluating
