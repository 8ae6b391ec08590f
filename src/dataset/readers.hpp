// Each form of input as a `Dataset`. All throw `Error` for input that cannot be used.
#pragma once

#include <filesystem>
#include <functional>

#include "oddnote/dataset.hpp"
#include "oddnote/options.hpp"

namespace oddnote::dataset {

/// The files that `wanted` accepts, labelled by their sub-folder. A level of folders that are all named like
/// `train` and `test` gives the split.
Dataset read_folder(const std::filesystem::path& folder,
                    const std::function<bool(const std::filesystem::path&)>& wanted);

/// A manifest, a sequence table or a feature table, told apart by its columns.
Dataset read_table(const std::filesystem::path& file, const TableOptions& options);

/// The same from its bytes. Paths are relative to `folder`, which is absolute.
Dataset table_dataset(std::string bytes, const std::filesystem::path& folder, const TableOptions& options);

/// A `.npy` matrix, with labels from `options.labels`.
Dataset read_matrix(const std::filesystem::path& file, const TableOptions& options);

}  // namespace oddnote::dataset
