// The content of items that are rows of a table.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/wording.hpp"
#include "io/hash.hpp"
#include "notation/tokens.hpp"
#include "oddnote/error.hpp"
#include "scan/load/contents.hpp"

namespace oddnote::scanning {
namespace {

std::vector<std::string> column_names(const Dataset& dataset) {
  std::vector<std::string> names = dataset.feature_names;
  if (!names.empty() && names.size() != dataset.features.columns)
    throw Error("there must be a name for each column of features");
  while (names.size() < dataset.features.columns) names.push_back(fmt::format("column {}", names.size() + 1));
  return names;
}

std::vector<notation::Piece> table_pieces(std::vector<Entry>& rows, Dataset& dataset, Contents& contents) {
  if (dataset.sequences.empty()) {
    std::vector<std::string_view> cells(rows.size());
    std::transform(rows.begin(), rows.end(), cells.begin(),
                   [](const Entry& row) -> std::string_view { return row.item.sequence; });
    notation::TokenColumn column = notation::read_token_column(cells);
    for (Entry& row : rows) std::string().swap(row.item.sequence);
    contents.vocabulary = std::move(column.vocabulary);
    for (const auto& note : column.notes) contents.notes.push_back(sentence(note));
    return std::move(column.rows);
  }
  if (dataset.sequences.size() != rows.size()) throw Error("there must be a sequence for each item");
  contents.vocabulary = std::move(dataset.vocabulary);
  std::vector<notation::Piece> pieces;
  for (Sequence& sequence : dataset.sequences) {
    const Symbol lowest = sequence.alphabet == Alphabet::melody ? -11 : 0;
    const Symbol count = sequence.alphabet == Alphabet::tokens
                             ? static_cast<Symbol>(contents.vocabulary.size())
                         : sequence.alphabet == Alphabet::melody ? 23
                                                                 : 24;
    const bool valid = std::all_of(sequence.symbols.begin(), sequence.symbols.end(),
                                   [&](Symbol s) { return s >= lowest && s < lowest + count; });
    pieces.push_back({std::move(sequence), valid ? "" : "it has a symbol that is not in its alphabet"});
  }
  return pieces;
}

}  // namespace

void read_feature_rows(std::vector<Entry> rows, const Dataset& dataset, Contents& contents) {
  if (dataset.features.rows != rows.size()) {
    throw Error(
        fmt::format("there are {} rows of features for {} items", dataset.features.rows, rows.size()));
  }
  if (dataset.features.columns == 0) throw Error("there are no columns of features");
  contents.feature_names = column_names(dataset);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Entry& entry = rows[i];
    const auto values = dataset.features.row(i);
    entry.content = io::hash_values(values).hex();
    std::vector<std::string> holes;
    for (std::size_t column = 0; column < values.size(); ++column) {
      if (!std::isfinite(values[column]))
        holes.push_back(fmt::format("'{}'", contents.feature_names[column]));
    }
    if (!entry.item.fault.empty()) {
      entry.refuse("bad-row", entry.item.fault);
    } else if (!holes.empty()) {
      entry.refuse("hole", fmt::format("the row has no number in {}", listed(holes, 3)));
    } else {
      entry.medium = Medium::features;
      entry.features.assign(values.begin(), values.end());
    }
  }
  contents.entries = std::move(rows);
}

void read_sequence_rows(std::vector<Entry> rows, Dataset& dataset, Contents& contents) {
  std::vector<notation::Piece> pieces = table_pieces(rows, dataset, contents);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!rows[i].item.fault.empty()) {
      rows[i].refuse("bad-row", rows[i].item.fault);
      continue;
    }
    take_piece(rows[i], std::move(pieces[i]), contents);
    if (i < dataset.aligned.size()) rows[i].aligned = std::move(dataset.aligned[i]);
  }
  contents.entries = std::move(rows);
}

}  // namespace oddnote::scanning
