#include "evaluate/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace oddnote::evaluating {

std::string figure(double value, int decimals) {
  return std::isnan(value) ? "" : fmt::format("{:.{}f}", value, decimals);
}

void add_table(Evaluation& evaluation, Evaluation::Table table) {
  if (table.rows.empty()) return;
  const auto same = std::ranges::find(evaluation.tables, table.name, &Evaluation::Table::name);
  if (same == evaluation.tables.end()) {
    evaluation.tables.push_back(std::move(table));
  } else {
    same->rows.insert(same->rows.end(), table.rows.begin(), table.rows.end());
  }
}

}  // namespace oddnote::evaluating
