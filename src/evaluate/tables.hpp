#pragma once

#include <string>

#include "oddnote/evaluate.hpp"

namespace oddnote::evaluating {

/// A cell with `decimals` places; empty for NaN.
std::string figure(double value, int decimals = 3);

/// Adds a table, or its rows to the table that has its name already. One without rows is dropped.
void add_table(Evaluation& evaluation, Evaluation::Table table);

}  // namespace oddnote::evaluating
