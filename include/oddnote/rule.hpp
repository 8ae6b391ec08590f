// The rules that findings come under. Help, the docs, the page, Python and the export all read them here.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oddnote/kind.hpp"

namespace oddnote {

enum class Gravity : std::uint8_t {
  error,    ///< an item is wrong
  warning,  ///< the bookkeeping or the set of labels is
  note,     ///< worth knowing; not part of `any`
};

/// What an export may do about a finding.
enum class Remedy : std::uint8_t { none, drop_item, drop_copy, drop_row, drop_label, relabel, repair_splits };

struct Rule {
  Kind kind = Kind::outlier;
  std::string_view cause;
  Gravity gravity = Gravity::error;
  Remedy remedy = Remedy::none;
  std::string_view summary;     ///< a few words
  std::string_view meaning;     ///< when it is raised
  std::string_view wrong_when;  ///< when not to believe it
  std::string_view advice;      ///< what to do

  std::string name() const;  ///< `kind/cause`
  bool counts_for_any() const { return gravity != Gravity::note; }
};

/// By kind.
std::span<const Rule> rules();

/// The rule of a finding. Under a cause that has none, the first rule of the kind.
const Rule& rule_of(Kind kind, std::string_view cause);

std::string_view kind_summary(Kind kind);
std::string_view gravity_name(Gravity gravity);
/// A sentence on what an export does.
std::string_view remedy_text(Remedy remedy);

/// The rules that `names` stand for: each is `kind`, `kind/cause`, `any` or `all`. Throws `Error`, offering
/// the nearest name, for any other.
std::vector<const Rule*> rules_named(std::span<const std::string> names);

}  // namespace oddnote
