// Finds, among the files of a folder or an archive, the tables that list the collection.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "dataset/listing.hpp"
#include "oddnote/dataset.hpp"
#include "oddnote/options.hpp"

namespace oddnote::dataset {

/// The files that may list the collection, by their names: not sidecars, and not the annotations of each
/// piece.
std::vector<const ListedFile*> possible_tables(const Listing& listing);

/// A table that names files of the listing.
struct Manifest {
  const ListedFile* file = nullptr;
  Dataset dataset;
  std::string doubt;  ///< why its columns could not be given roles
  std::string split;  ///< the one in its name
  bool labelled = false;
  bool measures = false;                                ///< it has columns of features too
  bool chosen = false;                                  ///< the collection is read by it
  std::unordered_map<std::string, std::size_t> row_of;  ///< by file, of those that exist
  std::unordered_set<std::string> also_named;
};

/// Those among `tables`, best first. Throws `Error` if it is not clear how to read the collection.
std::vector<Manifest> find_manifests(const Listing& listing, std::span<const ListedFile* const> tables,
                                     const TableOptions& options, const Formats& formats);

}  // namespace oddnote::dataset
