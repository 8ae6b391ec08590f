// The lines that say what was read, before the work starts.
#pragma once

#include <string_view>

#include "oddnote/dataset.hpp"

namespace oddnote::dataset {

/// Says where the dataset's `Files`, `Labels`, `Splits` or `Groups` came from, in place of what was said
/// before.
void explain(Dataset& dataset, std::string_view part, std::string_view origin);

/// Puts the lines in order, under one that counts the items and labels.
void complete_account(Dataset& dataset);

}  // namespace oddnote::dataset
