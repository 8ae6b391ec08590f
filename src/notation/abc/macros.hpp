#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace oddnote::notation {

/// ABC's macros (`m:`) and redefinable symbols (`U:`). It keeps views of the fields that it is given.
class AbcMacros {
 public:
  /// Takes the value of an `m:` or `U:` field, and ignores any other. False if it is malformed.
  bool define(char field, std::string_view value);

  /// Whether `expand` may change this line.
  bool concerns(std::string_view line) const;
  /// A line of music with its macros written out, once and not recursively. The symbols stand for
  /// decorations, so they become blanks. Definitions within the line hold from there on. Throws `Error`.
  std::string expand(std::string_view line);

 private:
  struct Macro {
    std::string_view target;
    std::string_view replacement;
  };

  std::vector<Macro> macros_;  // the latest first
  std::string symbols_;
};

}  // namespace oddnote::notation
