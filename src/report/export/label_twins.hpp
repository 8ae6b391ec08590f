#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/table.hpp"
#include "oddnote/source.hpp"

namespace oddnote::report {

/// A column that numbers or renames the labels.
struct LabelTwin {
  std::size_t column = 0;
  std::map<std::string, std::string> value_of;  ///< by label
};

std::vector<LabelTwin> label_twins(const io::Table& table, const Source& source);

}  // namespace oddnote::report
