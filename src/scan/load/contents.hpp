#pragma once

#include <filesystem>
#include <span>

#include "notation/notation.hpp"
#include "oddnote/options.hpp"
#include "scan/entry.hpp"

namespace oddnote::scanning {

/// Reads every item of a dataset, and then the `uploads`. Ids come out unique.
Contents read_contents(Dataset dataset, const Options& options, std::vector<Item> uploads = {});

/// Adds an entry for each audio file and for each piece in a notation file. With `found`, the files were
/// not named by the user, and stray text files among them are skipped rather than reported.
void read_files(std::vector<Entry> files, bool found, const Options& options, Contents& contents);

/// Adds an entry for each row of a feature table or a sequence table.
void read_feature_rows(std::vector<Entry> rows, const Dataset& dataset, Contents& contents);
void read_sequence_rows(std::vector<Entry> rows, Dataset& dataset, Contents& contents);

/// Gives a piece to an entry, or refuses the entry if the piece is of no use.
void take_piece(Entry& entry, notation::Piece piece, const Contents& contents);

/// Reports ids that stand twice. Rows that agree in content become one entry; the others get `ID~2` and on.
void make_ids_unique(Contents& contents);

}  // namespace oddnote::scanning
