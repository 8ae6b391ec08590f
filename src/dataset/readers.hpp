// Each form of input as a `Dataset`. Paths are absolute. All throw `Error` for input that cannot be used.
#pragma once

#include <filesystem>
#include <span>

#include "dataset/row_files.hpp"
#include "oddnote/dataset.hpp"
#include "oddnote/options.hpp"

namespace oddnote::dataset {

/// Folders and archives as one collection: by the tables in them that name their files, or else by their
/// files.
Dataset read_listing(const Listing& listing, const TableOptions& options, const Formats& formats);

/// The files that hold music, labelled by their sidecars, their tags or their folders.
Dataset listed_dataset(const Listing& listing, const TableOptions& options, const Formats& formats);

/// Parquet and Excel files are read too.
InputTable open_table(const Location& location, std::string_view encoding);

/// A manifest, a sequence table or a feature table, told apart by its columns and by which files exist.
Dataset table_dataset(const InputTable& table, const TableOptions& options, const Formats& formats);
/// A manifest whose files are known.
Dataset manifest_dataset(const InputTable& table, const RowFiles& files, const TableOptions& options,
                         const Formats& formats);

/// A `.npy` matrix, with labels from `options.labels`.
Dataset read_matrix(const std::filesystem::path& file, const TableOptions& options);

/// As `TableOptions::embeddings`, it says that the caller will fill in the features, so a table needs none.
inline constexpr std::string_view kEmbeddingsInMemory = "(in memory)";

/// Gives the items the rows of `options.embeddings` as their features.
void add_embeddings(const TableOptions& options, Dataset& dataset);

/// Several datasets as one. Each one's `Source::path` is below `top`, and gives its split if it is named like
/// one.
Dataset joined(std::vector<Dataset> parts, const std::filesystem::path& top);

}  // namespace oddnote::dataset
