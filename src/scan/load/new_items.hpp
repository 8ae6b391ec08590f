// Lists the items that are checked against a collection, or added to its index.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "oddnote/dataset.hpp"
#include "oddnote/options.hpp"

namespace oddnote::scanning {

/// New items and references are often laid out as their collection is, and as often not. `read` gets the
/// collection's options first, without those that name its own files, and if it fails the default ones.
Dataset read_like_the_collection(const Options& options, const std::function<Dataset(const Options&)>& read);

/// Files all items under `label`, unless it is empty.
Dataset under_label(Dataset dataset, const std::string& label);

/// As `Index::read`. `options` are those of the collection.
Dataset read_new_items(std::span<const std::filesystem::path> inputs, const std::string& label,
                       const Options& options);
Dataset read_new_bytes(std::string bytes, const std::string& id, const std::string& label,
                       const Options& options);

}  // namespace oddnote::scanning
