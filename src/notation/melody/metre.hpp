#pragma once

#include <string_view>

namespace oddnote::notation {

/// Two times, in quarter notes, that differ by less are the same: sums of thirds and fifths are not exact.
inline constexpr double kSameTime = 1e-6;

/// A time signature, or none.
struct Metre {
  int beats = 0;
  int unit = 0;

  bool known() const { return beats > 0 && unit > 0; }
  bool compound() const { return beats > 3 && beats % 3 == 0; }
  /// In quarter notes; 0 if not known.
  double bar_length() const { return known() ? 4.0 * beats / unit : 0; }
  /// The weight of a place in the bar (quarter notes from the downbeat): 1, 1/2, 1/4, 1/8 or 1/16; 0 if the
  /// metre is not known.
  float accent(double offset) const;
};

/// The upper number of a time signature, which may be a sum such as `(2+2+3)`; 0 if there is none.
int parse_beats(std::string_view text);

}  // namespace oddnote::notation
