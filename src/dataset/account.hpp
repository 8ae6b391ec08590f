// The lines that say what was read, before the work starts.
#pragma once

#include <string>
#include <vector>

#include "oddnote/dataset.hpp"

namespace oddnote::dataset {

/// Says where an aspect of the dataset came from, or why it has none, in place of what was said before.
void explain(Dataset& dataset, Aspect aspect, std::string origin);
void explain_absence(Dataset& dataset, Aspect aspect, std::string why);

/// A line that counts the items and labels, and one for each aspect. None if nothing was explained.
std::vector<std::string> account_of(const Dataset& dataset);

bool has_labels(const Dataset& dataset);
bool has_splits(const Dataset& dataset);

}  // namespace oddnote::dataset
