// Compares the lengths of files with what their rows say, and with each other.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scan/load/contents.hpp"

namespace oddnote::scanning {

/// How long a file is, and what sort of length that is.
struct Length {
  enum class Of : std::uint8_t { sound, score, annotation };
  Of of = Of::sound;
  double seconds = 0;
};

/// Nothing for content that has no times, or that is known to be cut short.
std::optional<Length> length_of(const Content& content);

/// Collects comparisons under the name of what is compared. Where most of those under one name fail, the two
/// lengths are not meant to agree, and one note stands for the findings.
class LengthChecks {
 public:
  /// `finding` is raised unless they agree.
  void add(const std::string& name, bool agree, const std::function<Finding()>& finding);
  Remarks remarks() &&;

 private:
  struct Tally {
    std::size_t agreeing = 0;
    std::vector<Finding> findings;
  };
  std::map<std::string, Tally> tallies_;
};

/// Whether a file of its row fits a recording of these seconds. An annotation may end early.
bool fits_recording(const Length& length, double seconds);

/// The finding on `item` that `file` does not fit a recording of these seconds.
Finding length_finding(const Item& item, std::string_view file, const Length& length,
                       std::string_view recording, double seconds);

/// Files that are not as long as their rows say or as the others of their sample, and annotations whose own
/// times are impossible.
Remarks check_declared_lengths(std::span<const Entry> items);

}  // namespace oddnote::scanning
