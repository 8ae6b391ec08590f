// The readers behind `read_contents`. Each takes items that have no content yet.
#pragma once

#include <span>

#include "notation/notation.hpp"
#include "scan/load/contents.hpp"

namespace oddnote::scanning {

/// An item for each audio file and for each piece in a notation file. With `found`, the files were not named
/// by the user, and stray text files among them are skipped rather than reported. `embeddings` has a row for
/// each of the files, and stands in for their features; or it is empty.
Contents read_files(std::vector<Entry> files, bool found, Features embeddings, const Options& options,
                    notation::Keep keep);

Contents read_feature_rows(std::vector<Entry> rows, Features features);
Contents read_sequence_rows(std::vector<Entry> rows, Dataset& dataset);

/// `hash` is that of its file; if empty, the piece is known by its own symbols.
Content piece_content(notation::Piece piece, std::string hash, std::span<const std::string> vocabulary);

Content refused(RuleId rule, std::string reason, std::string hash = {});

/// Why a row of features cannot be used, or nothing.
std::string holes_in(const Features& features, std::size_t row);

/// Opens the further files of each row. Fills in their hashes, and groups the items whose files repeat each
/// other.
Remarks read_partners(std::vector<Entry>& items, const Options& options);

/// Reports ids that stand twice. Rows that agree in content become one item; the others get `ID~2` and on.
Contents with_unique_ids(Contents contents);

}  // namespace oddnote::scanning
