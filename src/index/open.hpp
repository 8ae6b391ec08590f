// Gets the index of a report or of a collection, and saves it beside a report.
#pragma once

#include <filesystem>
#include <memory>

#include <optional>

#include "oddnote/dataset.hpp"
#include "oddnote/options.hpp"

namespace oddnote::indexing {

/// Whether a report's collection can be read again, which one that was handed over in memory cannot.
bool can_read_again(const Report& report);
/// The collection of a report, as it is now. Throws `Error`.
Dataset read_again(const Report& report, const Options& options);

/// The `report.json` that `path` names, itself or as its folder, or else nothing.
std::optional<std::filesystem::path> report_named(const std::filesystem::path& path);

/// As `Index(path, options)`. A folder that holds a collection as well as its report is the collection.
std::shared_ptr<const Snapshot> open_index(const std::filesystem::path& path, const Options& options);
std::shared_ptr<Snapshot> build_index(Dataset dataset, const Options& options);

/// Saves the base of the snapshot. As it is a cache, a folder that cannot take it is no error.
void save_index(const Snapshot& snapshot, const std::filesystem::path& folder);

/// The options that shape an index, as one text.
std::string shaping_options(const Options& options);

}  // namespace oddnote::indexing
