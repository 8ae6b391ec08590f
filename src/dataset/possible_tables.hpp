#pragma once

#include <vector>

#include "dataset/listing.hpp"

namespace oddnote::dataset {

/// The files that may list the collection, by their names: not sidecars, and not the annotations of each
/// piece.
std::vector<const ListedFile*> possible_tables(const Listing& listing);

}  // namespace oddnote::dataset
