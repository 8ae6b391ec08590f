#pragma once

#include <optional>
#include <string_view>

namespace oddnote::notation {

/// One note or rest of a `**kern` spine, such as `[8.cc#L`.
struct KernNote {
  std::optional<double> length;  ///< in quarter notes, if written
  std::optional<int> pitch;
  bool rest = false;
  bool grace = false;
  bool tied_on = false;
  bool tied_back = false;
};

/// Signs for beams, stems, slurs and ornaments are passed over.
KernNote parse_kern_note(std::string_view token);

}  // namespace oddnote::notation
