#include "report/page/page_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "align/multiple.hpp"
#include "io/hash.hpp"
#include "io/text.hpp"
#include "report/page/previews.hpp"
#include "report/page/urls.hpp"
#include "report/proofs.hpp"
#include "report/stored.hpp"

namespace oddnote::report {
namespace {

using PageJson = nlohmann::json;

constexpr std::size_t kEmbeddedSymbols = 150'000;  // about a megabyte of page
constexpr std::size_t kEmbeddedSheets = 200;

// Names may hold any bytes. Escaped as in the CSV files, they still join when a verdict comes back.
void escape_strings(PageJson& value) {
  if (auto* text = value.get_ptr<std::string*>(); text != nullptr) *text = io::escape_bytes(*text);
  if (value.is_structured())
    for (PageJson& element : value) escape_strings(element);
}

// Four decimals are more than the page shows, and keep it small.
double rounded(double value) { return std::round(value * 1e4) / 1e4; }

template <class Range, class Function>
PageJson each(const Range& range, const Function& convert) {
  PageJson::array_t values;
  values.reserve(range.size());
  for (const auto& element : range) values.emplace_back(std::invoke(convert, element));
  return values;
}

PageJson range_of(const Span& span) { return PageJson::array({rounded(span.start), rounded(span.end)}); }

std::string dumped(PageJson value) {
  escape_strings(value);
  return value.dump();
}

// Names the collection in the browser's storage. A collection on disk keeps its name when it changes.
std::string collection_key(const Report& report) {
  std::string identity = report.source.path.string();
  if (identity.empty())
    for (const auto& item : report.items) identity.append(item.id).append(verdicts::hash_in(item.content));
  return io::hash_bytes(identity).hex();
}

std::string short_name(const Report& report) {
  const auto& path = report.source.path;
  return path.empty() ? report.input : (path / "").parent_path().filename().string();
}

// The folder below which ids are paths, with its final slash; empty if there is none.
std::string common_root(const Report& report) {
  for (const auto& item : report.items) {
    const std::string& path = item.file.native();
    if (path.ends_with("/" + item.id)) return path.substr(0, path.size() - item.id.size());
  }
  return {};
}

// `true` stands for the usual case, that the id is the path below the root.
PageJson file_cell(const ItemResult& item, const std::string& root) {
  if (item.file.empty() || !item.within.member.empty()) return nullptr;
  const bool ascii = std::ranges::all_of(item.id, [](unsigned char c) { return c < 0x80; });
  if (ascii && item.file.native() == root + item.id) return true;
  return file_url(item.file.native());
}

PageJson progress_fields(const LabelProgress& progress) {
  return {{"estimate", progress.share.estimate},
          {"low", progress.share.low},
          {"high", progress.share.high},
          {"verdicts", progress.verdicts},
          {"wrong", progress.wrong},
          {"left", progress.left},
          {"next", progress.next},
          {"measured", progress.measured},
          {"exhausted", progress.exhausted}};
}

PageJson outcome_lists(const Outcomes& outcomes) {
  const auto row = [](const Outcome& outcome) {
    return PageJson::array({outcome.row, action_name(outcome.action), outcome.new_label, outcome.latest->time,
                            outcome.label_judged, outcome.family});
  };
  return {{"rows", each(outcomes.rows, row)},
          {"settled", outcomes.settled},
          {"progress", outcomes.progress ? progress_fields(*outcomes.progress) : PageJson()}};
}

PageJson proof_row(const Proof& proof) { return PageJson::array({proof.id, proof.holder, proof.excerpt}); }

PageJson picture_of(const audio::Preview& preview) {
  const auto& levels = preview.spectrogram;
  return {{"pictured", range_of(preview.spectrogram_span)},
          {"bands", preview.height},
          {"top", preview.top_hertz},
          {"levels", base64({reinterpret_cast<const char*>(levels.data()), levels.size()})}};
}

PageJson preview_row(const ItemPreview& made) {
  const audio::Preview& preview = made.preview;
  PageJson row = picture_of(preview);
  row["id"] = made.item->id;
  row["range"] = range_of({preview.start, preview.start + preview.seconds});
  row["url"] = data_url(preview.mime, preview.bytes);
  return row;
}

const char* alphabet_word(Alphabet alphabet) {
  return alphabet == Alphabet::melody ? "melody" : alphabet == Alphabet::chords ? "chords" : "tokens";
}

PageJson alignment_row(const GroupAlignment& alignment) {
  const auto cell = [](Symbol symbol) { return symbol == align::kGap ? PageJson() : PageJson(symbol); };
  const auto row = [&](const AlignedRow& r) {
    return PageJson{{"id", r.item->id}, {"shift", r.shift}, {"cells", each(r.cells, cell)}};
  };
  return {{"title", alignment.title},
          {"alphabet", alphabet_word(alignment.rows.front().item->sequence->alphabet)},
          {"rows", each(alignment.rows, row)},
          {"consensus", each(alignment.consensus, cell)}};
}

PageJson sheet_row(const SheetText& sheet) {
  const auto line = [&](float place) { return static_cast<std::size_t>(place) - sheet.first_line; };
  return {{"id", sheet.item->id}, {"text", sheet.text}, {"lines", each(sheet.item->sequence->places, line)}};
}

PageJson sequence_lists(std::span<const GroupAlignment> alignments, std::span<const ItemResult* const> items,
                        std::span<const SheetText> sheets, std::span<const std::string> vocabulary) {
  const auto row = [](const ItemResult* item) {
    const Sequence& sequence = *item->sequence;
    return PageJson{{"id", item->id},
                    {"alphabet", alphabet_word(sequence.alphabet)},
                    {"symbols", sequence.symbols},
                    {"durations", each(sequence.durations, rounded)},
                    {"first_pitch", sequence.first_pitch}};
  };
  return {{"alignments", each(alignments, alignment_row)},
          {"sequences", each(items, row)},
          {"sheets", each(sheets, sheet_row)},
          {"vocabulary", each(vocabulary, std::identity())}};
}

// Those in an alignment come first, then those with a finding, then the others.
std::vector<const ItemResult*> embedded_sequences(const Catalogue& catalogue, const Alignments& alignments) {
  std::vector<const ItemResult*> items;
  std::unordered_set<std::string_view> taken;
  std::size_t room = kEmbeddedSymbols;
  const auto add = [&](const ItemResult* item) {
    if (item == nullptr || !item->sequence) return;
    if (item->sequence->symbols.size() > room || !taken.insert(item->id).second) return;
    room -= item->sequence->symbols.size();
    items.push_back(item);
  };
  const Report& report = catalogue.report();
  for (const auto& alignment : alignments.all)
    for (const auto& row : alignment.rows) add(row.item);
  for (const std::size_t index : catalogue.by_priority()) add(catalogue.item(report.findings[index].id));
  for (const auto& item : report.items) add(&item);
  return items;
}

std::vector<SheetText> embedded_sheets(const Catalogue& catalogue) {
  std::vector<SheetText> sheets;
  std::unordered_set<const ItemResult*> taken;
  for (const std::size_t index : catalogue.by_priority()) {
    const Finding& finding = catalogue.report().findings[index];
    for (const ItemResult* item : {catalogue.item(finding.id), catalogue.item(finding.other_id)}) {
      if (item == nullptr || sheets.size() == kEmbeddedSheets || !taken.insert(item).second) continue;
      if (auto sheet = sheet_text(*item, catalogue.report())) sheets.push_back(std::move(*sheet));
    }
  }
  return sheets;
}

PageJson family_rows(const Catalogue& catalogue) {
  const auto row = [&](const ItemResult* member) { return member - catalogue.report().items.data(); };
  return each(catalogue.families(), [&](const Family& family) { return each(family, row); });
}

PageJson lists_by_index(const std::map<std::size_t, std::vector<std::size_t>>& lists) {
  PageJson object = PageJson::object();
  for (const auto& [index, list] : lists)
    if (!list.empty()) object[std::to_string(index)] = list;
  return object;
}

PageJson embedded_evidence(const Catalogue& catalogue) {
  const Report& report = catalogue.report();
  const Alignments alignments = make_alignments(catalogue);
  const std::string root = common_root(report);
  std::vector<Verdict> verdicts = report.verdicts;
  PageJson data = sequence_lists(alignments.all, embedded_sequences(catalogue, alignments),
                                 embedded_sheets(catalogue), report.vocabulary);
  data["of_finding"] = lists_by_index(alignments.of_finding);
  data["of_label"] = lists_by_index(alignments.of_label);
  data["of_family"] = lists_by_index(alignments.of_family);
  data["previews"] = each(make_previews(catalogue), preview_row);
  data["collection"] = collection_key(report);
  data["root"] = file_url(root);
  data["files"] = each(report.items, [&](const ItemResult& item) { return file_cell(item, root); });
  data["outcomes"] = outcome_lists(verdicts.empty() ? Outcomes{.progress = label_progress(report, {})}
                                                    : outcomes_of(report, ReviewedItems(report), verdicts));
  return data;
}

}  // namespace

std::string page_data(const Report& report, std::string_view stamp) {
  const bool served = !stamp.empty();
  std::vector<std::string_view> skipped = {"file",      "rows",   "signature", "filed",
                                           "key_shift", "cohort", "book",      "family"};
  if (served) skipped.emplace_back("content");
  const Catalogue catalogue(report);
  const std::array<std::string, 1> all = {"all"};
  // The largest parts are not copied through a format.
  std::string data = columnar_json(report, skipped);
  data.insert(0, fmt::format(R"({{"stamp":"{}","name":{},"rules":{},"report":)", stamp,
                             dumped(short_name(report)), rules_json(rules_named(all))));
  data.append(R"(,"embedded":)").append(dumped(served ? PageJson() : embedded_evidence(catalogue)));
  data += fmt::format(R"(,"proofs":{},"families":{}}})", dumped(each(all_proofs(report), proof_row)),
                      dumped(family_rows(catalogue)));
  return data;
}

std::string outcomes_json(const Outcomes& outcomes) { return dumped(outcome_lists(outcomes)); }

std::string spectrogram_json(const audio::Preview& preview) { return dumped(picture_of(preview)); }

std::string sequences_json(std::span<const GroupAlignment> alignments,
                           std::span<const ItemResult* const> items, std::span<const SheetText> sheets,
                           std::span<const std::string> vocabulary) {
  return dumped(sequence_lists(alignments, items, sheets, vocabulary));
}

}  // namespace oddnote::report
