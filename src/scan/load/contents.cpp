#include "scan/load/contents.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/wording.hpp"
#include "dataset/account.hpp"
#include "dataset/label_kind.hpp"
#include "dataset/listing.hpp"
#include "io/hash.hpp"
#include "io/location.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"
#include "scan/load/lengths.hpp"
#include "scan/load/readers.hpp"
#include "verdicts/review.hpp"

namespace oddnote::scanning {
namespace {

std::vector<Entry> numbered(std::vector<Item> items) {
  std::vector<Entry> entries(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    Item& item = items[i];
    if (io::trim(item.id).empty()) {
      item.id = std::to_string(i + 1);
      item.signature |= 1;
    }
    if (!item.file.empty() && item.file.is_relative()) item.file = std::filesystem::absolute(item.file);
    std::sort(item.labels.begin(), item.labels.end());
    item.labels.erase(std::unique(item.labels.begin(), item.labels.end()), item.labels.end());
    entries[i].item = std::move(item);
    entries[i].rows = {i + 1};
  }
  return entries;
}

Features features_of(Dataset& dataset) {
  Features features{std::move(dataset.feature_names), std::move(dataset.features)};
  const FeatureRows& rows = features.rows;
  if (dataset.form == Dataset::Form::features && rows.columns == 0)
    throw Error("there are no columns of features");
  if (rows.columns > 0 && rows.rows != dataset.items.size())
    throw Error(fmt::format("there are {} rows of features for {} items", rows.rows, dataset.items.size()));
  if (!features.names.empty() && features.names.size() != rows.columns)
    throw Error("there must be a name for each column of features");
  while (features.names.size() < rows.columns)
    features.names.push_back(fmt::format("column {}", features.names.size() + 1));
  return features;
}

std::vector<Finding> unlisted_findings(const Dataset& dataset) {
  const Source& source = dataset.source;
  const auto top = source.table_hash.empty() &&
                           (dataset::is_packed(source.path) || std::filesystem::is_directory(source.path))
                       ? source.path
                       : source.path.parent_path();
  std::vector<Finding> findings;
  for (const auto& file : dataset.unlisted) {
    findings.push_back(
        finding_of(RuleId::unlisted_no_row,
                   {.id = file.lexically_relative(top),
                    .reason = "The file lies among those of the manifest, but has no row in it."}));
  }
  return findings;
}

std::string sequence_hash(const Sequence& sequence, std::span<const std::string> vocabulary) {
  if (sequence.alphabet != Alphabet::tokens) return io::hash_values<Symbol>(sequence.symbols).hex();
  std::string words;  // the numbers of tokens depend on the other rows
  for (const Symbol symbol : sequence.symbols) words.append(vocabulary[symbol]).push_back(' ');
  return io::hash_bytes(words).hex();
}

Contents read_items(Dataset& dataset, const Options& options, notation::Keep keep) {
  Features features = features_of(dataset);
  // Songs and named columns of probabilities are classes, however they are spelled.
  const bool classes = options.versions || !options.labels_name.empty() || options.table.probabilities;
  const LabelKind kind = classes ? LabelKind::classes : dataset::label_kind_of(dataset);
  for (Item& item : dataset.items) item.label_kind = kind;
  std::vector<Entry> items = numbered(std::move(dataset.items));
  if (dataset.form == Dataset::Form::files || dataset.form == Dataset::Form::folder) {
    return read_files(std::move(items), dataset.form == Dataset::Form::folder, std::move(features), options,
                      keep);
  }
  return dataset.form == Dataset::Form::features ? read_feature_rows(std::move(items), std::move(features))
                                                 : read_sequence_rows(std::move(items), dataset);
}

}  // namespace

void Remarks::add(Remarks more) {
  std::ranges::move(more.findings, std::back_inserter(findings));
  std::ranges::move(more.notes, std::back_inserter(notes));
}

Finding finding_on(const Item& item, std::span<const std::string> labels, RuleId rule, std::string reason) {
  return finding_of(
      rule, {.id = item.id, .label = verdicts::joined_labels(labels), .reason = sentence(std::move(reason))});
}

const verdicts::Review& Entry::review() const {
  static const verdicts::Review none;
  return reviewed ? *reviewed : none;
}

Content refused(RuleId rule, std::string reason, std::string hash) {
  return {.hash = std::move(hash), .refusal = &rule_of(rule), .flaw = std::move(reason)};
}

Content piece_content(notation::Piece piece, std::string hash, std::span<const std::string> vocabulary) {
  Content content{.hash = std::move(hash)};
  if (!piece.error.empty()) {
    content = refused(RuleId::unreadable_notation, piece.error, content.hash);
  } else if (piece.sequence.symbols.empty() && !piece.sketch) {
    content = refused(RuleId::unreadable_empty, "its sequence is empty", content.hash);
  }
  for (const auto& note : piece.notes)
    content.remarks.append(content.remarks.empty() ? "" : "; ").append(note);
  content.title = std::move(piece.title);
  if (content.refusal != nullptr) return content;
  content.sequence = std::move(piece.sequence);
  content.score = std::move(piece.sketch);
  content.holdings = std::move(piece.holdings);
  content.fault = std::move(piece.fault);
  content.timeline = piece.timeline;
  content.whole_file = !content.hash.empty();
  if (!content.has_sequence()) content.flaw = "it has only drums";
  if (!content.has_sequence() && content.hash.empty())
    content.hash = io::Hash{0, content.score->whole.hash}.hex();
  const Alphabet alphabet = content.sequence.alphabet;
  content.medium = alphabet == Alphabet::melody   ? Medium::melody
                   : alphabet == Alphabet::chords ? Medium::chords
                                                  : Medium::tokens;
  if (content.hash.empty()) content.hash = sequence_hash(content.sequence, vocabulary);
  return content;
}

Contents read_contents(Dataset dataset, const Options& options, notation::Keep keep) {
  if (dataset.items.empty()) throw Error("the collection has no items");
  Contents contents = with_unique_ids(read_items(dataset, options, keep));
  if (contents.items.empty())
    throw Error(fmt::format("{}: the folder holds no audio or notation files", dataset.name));
  Remarks remarks{unlisted_findings(dataset), std::move(dataset.notes)};
  for (const Unread& unread : dataset.unread) remarks.notes.push_back(dataset::unread_as_note(unread));
  for (const Entry& entry : contents.items) {
    if (const Rule* rule = entry.content.refusal)
      remarks.findings.push_back(finding_on(entry.item, entry.item.labels, rule->id, entry.content.flaw));
  }
  remarks.add(std::move(contents.remarks));
  remarks.add(check_declared_lengths(contents.items));
  remarks.add(read_partners(contents.items, options));
  contents.remarks = std::move(remarks);
  return contents;
}

}  // namespace oddnote::scanning
