// The content of items that are rows of a table.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/hash.hpp"
#include "notation/holdings/inventory.hpp"
#include "notation/tokens.hpp"
#include "oddnote/error.hpp"
#include "scan/load/readers.hpp"

namespace oddnote::scanning {
namespace {

notation::TokenColumn tokens_in_cells(std::vector<Entry>& rows) {
  std::vector<std::string_view> cells(rows.size());
  std::ranges::transform(rows, cells.begin(),
                         [](const Entry& row) -> std::string_view { return row.item.sequence; });
  notation::TokenColumn column = notation::read_token_column(cells);
  for (Entry& row : rows) std::string().swap(row.item.sequence);
  return column;
}

notation::TokenColumn given_sequences(Dataset& dataset) {
  notation::TokenColumn column{.vocabulary = std::move(dataset.vocabulary)};
  for (Sequence& sequence : dataset.sequences) {
    const Symbol lowest = sequence.alphabet == Alphabet::melody ? -11 : 0;
    const Symbol count = sequence.alphabet == Alphabet::tokens ? static_cast<Symbol>(column.vocabulary.size())
                         : sequence.alphabet == Alphabet::melody ? 23
                                                                 : 24;
    const bool valid =
        std::ranges::all_of(sequence.symbols, [&](Symbol s) { return s >= lowest && s < lowest + count; });
    column.rows.push_back({std::move(sequence), valid ? "" : "it has a symbol that is not in its alphabet"});
    notation::Piece& row = column.rows.back();
    if (valid) row.holdings = notation::holdings_of(row.sequence, column.vocabulary);
  }
  return column;
}

}  // namespace

std::string holes_in(const Features& features, std::size_t row) {
  std::vector<std::string> holes;
  const std::vector<float> values = features.rows.row(row);
  for (std::size_t column = 0; column < values.size(); ++column) {
    if (!std::isfinite(values[column])) holes.push_back(fmt::format("'{}'", features.names[column]));
  }
  return holes.empty() ? "" : fmt::format("the row has no number in {}", listed(holes, 3));
}

Contents read_feature_rows(std::vector<Entry> rows, Features features) {
  parallel_for(rows.size(), [&](std::size_t i) {
    const std::string hash = io::hash_values<float>(features.rows.row(i)).hex(),
                      holes = holes_in(features, i);
    const std::string& fault = rows[i].item.fault;
    rows[i].content = !fault.empty()   ? refused(RuleId::unreadable_bad_row, fault, hash)
                      : !holes.empty() ? refused(RuleId::unreadable_hole, holes, hash)
                                       : Content{.medium = Medium::features, .hash = hash, .feature_row = i};
  });
  return {std::move(rows), std::move(features)};
}

Contents read_sequence_rows(std::vector<Entry> rows, Dataset& dataset) {
  notation::TokenColumn column = dataset.sequences.empty() ? tokens_in_cells(rows) : given_sequences(dataset);
  if (column.rows.size() != rows.size()) throw Error("there must be a sequence for each item");
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::string& fault = rows[i].item.fault;
    rows[i].content = fault.empty() ? piece_content(std::move(column.rows[i]), "", column.vocabulary)
                                    : refused(RuleId::unreadable_bad_row, fault);
    if (i < dataset.aligned.size()) rows[i].content.aligned = std::move(dataset.aligned[i]);
  }
  Contents contents{.items = std::move(rows), .vocabulary = std::move(column.vocabulary)};
  for (const auto& note : column.notes) contents.remarks.notes.push_back(sentence(note));
  return contents;
}

}  // namespace oddnote::scanning
