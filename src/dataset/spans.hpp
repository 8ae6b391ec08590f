#pragma once

#include "dataset/listing.hpp"
#include "dataset/schema.hpp"

namespace oddnote::dataset {

/// Whether the table has columns for a start and for an end or a duration.
bool has_times(const io::Table& table);

/// Narrows each item to the stretch that its row names, unless the files' lengths show that the times only
/// tell where they were cut from. Throws `Error` if rows share files but their times fit neither reading.
void add_spans(const io::Table& table, const Schema& schema, const std::filesystem::path& top,
               const Formats& formats, Dataset& dataset);

}  // namespace oddnote::dataset
