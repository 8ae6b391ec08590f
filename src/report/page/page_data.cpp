#include "report/page/page_data.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "align/multiple.hpp"
#include "io/hash.hpp"
#include "io/text.hpp"
#include "oddnote/version.hpp"
#include "report/page/alignments.hpp"
#include "report/page/previews.hpp"
#include "report/page/urls.hpp"

namespace oddnote::report {
namespace {

using PageJson = nlohmann::json;

constexpr std::size_t kEmbeddedSymbols = 150'000;  // about a megabyte of page

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

// Names may hold any bytes. Escaped as in the CSV files, they still join when a verdict comes back.
void escape_strings(PageJson& value) {
  if (auto* text = value.get_ptr<std::string*>(); text != nullptr && !is_ascii(*text))
    *text = io::escape_bytes(*text);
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

PageJson shares(const std::vector<Suggestion>& suggestions) {
  return each(suggestions, [](const Suggestion& s) {
    return PageJson{{"label", s.label}, {"probability", rounded(s.probability)}};
  });
}

PageJson indices_of(const std::map<std::size_t, std::vector<std::size_t>>& lists, std::size_t key) {
  return lists.contains(key) ? PageJson(lists.at(key)) : PageJson::array();
}

// Names the collection in the browser's storage. A collection on disk keeps its name when it changes.
std::string collection_key(const Report& report) {
  std::string identity = report.source.path.string();
  if (identity.empty())
    for (const auto& item : report.items) identity.append(item.id).append(item.content);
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
  if (item.file.empty()) return nullptr;
  if (is_ascii(item.id) && item.file.native() == root + item.id) return true;
  return file_url(item.file.native());
}

PageJson item_columns(const std::vector<ItemResult>& items, const std::string& root) {
  using Row = const ItemResult&;
  const auto number = [](const auto& known, auto value) {
    return known ? PageJson(rounded(value)) : PageJson();
  };
  const auto axis = [&](std::size_t i) {
    return each(items,
                [&](Row item) { return number(item.position, item.position ? (*item.position)[i] : 0); });
  };
  PageJson columns;
  columns["id"] = each(items, &ItemResult::id);
  columns["label"] = each(items, &ItemResult::label);
  columns["medium"] = each(items, [](Row item) { return medium_name(item.medium); });
  columns["score"] = each(items, [&](Row item) { return number(item.score, item.score.value_or(0)); });
  columns["flagged"] = each(items, [](Row item) { return item.flagged ? 1 : 0; });
  columns["suggested"] = each(items, &ItemResult::suggested_label);
  columns["note"] = each(items, &ItemResult::note);
  columns["remarks"] = each(items, &ItemResult::remarks);
  columns["split"] = each(items, &ItemResult::split);
  columns["artist"] = each(items, &ItemResult::artist);
  columns["file"] = each(items, [&](Row item) { return file_cell(item, root); });
  columns["content"] = each(items, &ItemResult::content);
  columns["seconds"] = each(items, [](Row item) { return rounded(item.seconds); });
  columns["rank"] = each(items, &ItemResult::rank);
  columns["x"] = axis(0);
  columns["y"] = axis(1);
  return columns;
}

PageJson finding_rows(const Report& report, const Alignments& alignments) {
  const auto related = [](const Related& r) {
    return PageJson{{"id", r.id}, {"label", r.label}, {"similarity", rounded(r.similarity)}};
  };
  return each(report.findings, [&](const Finding& finding) {
    return PageJson{{"kind", kind_name(finding.kind)},
                    {"id", finding.id},
                    {"other_id", finding.other_id},
                    {"label", finding.label},
                    {"other_label", finding.other_label},
                    {"reason", finding.reason},
                    {"evidence", finding.evidence},
                    {"span", finding.span ? range_of(*finding.span) : PageJson()},
                    {"offset", finding.offset ? PageJson(rounded(*finding.offset)) : PageJson()},
                    {"related", each(finding.related, related)},
                    {"suggestions", shares(finding.suggestions)},
                    {"alignments", indices_of(alignments.of_finding, &finding - report.findings.data())}};
  });
}

PageJson label_rows(const Catalogue& catalogue, const Alignments& alignments) {
  const auto& labels = catalogue.report().labels;
  return each(labels, [&](const LabelResult& label) {
    // One more than is shown, since a clip is no example for itself.
    const auto typical = catalogue.examples(label.medium, label.label, kExamplesPerLabel + 1);
    return PageJson{{"label", label.label},
                    {"medium", medium_name(label.medium)},
                    {"typical", each(typical, &ItemResult::id)},
                    {"confused", shares(label.confused_with)},
                    {"alignments", indices_of(alignments.of_label, &label - labels.data())}};
  });
}

PageJson verdict_row(const Verdict& verdict) {
  return {{"id", verdict.id},
          {"label", verdict.label},
          {"verdict", action_name(verdict.action)},
          {"new_label", verdict.new_label},
          {"content", verdict.content},
          {"kinds", verdict.kinds}};
}

PageJson preview_row(const ItemPreview& made) {
  const audio::Preview& preview = made.preview;
  const auto& levels = preview.spectrogram;
  return {{"id", made.item->id},
          {"range", range_of({preview.start, preview.start + preview.seconds})},
          {"url", data_url(preview.mime, preview.bytes)},
          {"pictured", range_of(preview.spectrogram_span)},
          {"bands", preview.height},
          {"levels", base64({reinterpret_cast<const char*>(levels.data()), levels.size()})}};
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

// Those in an alignment come first, then those with a finding, then the others.
PageJson sequence_rows(const Catalogue& catalogue, const Alignments& alignments) {
  PageJson rows = PageJson::array();
  std::unordered_set<std::string_view> taken;
  std::size_t room = kEmbeddedSymbols;
  const auto add = [&](const ItemResult* item) {
    if (item == nullptr || !item->sequence) return;
    const Sequence& sequence = *item->sequence;
    if (sequence.symbols.size() > room || !taken.insert(item->id).second) return;
    room -= sequence.symbols.size();
    rows.push_back({{"id", item->id},
                    {"alphabet", alphabet_word(sequence.alphabet)},
                    {"symbols", sequence.symbols},
                    {"durations", each(sequence.durations, rounded)},
                    {"first_pitch", sequence.first_pitch}});
  };
  const Report& report = catalogue.report();
  for (const auto& alignment : alignments.all)
    for (const auto& row : alignment.rows) add(row.item);
  for (const std::size_t index : catalogue.by_priority()) add(catalogue.item(report.findings[index].id));
  for (const auto& item : report.items) add(&item);
  return rows;
}

}  // namespace

std::string page_data(const Report& report) {
  const Catalogue catalogue(report);
  const Alignments alignments = make_alignments(catalogue);
  const std::string root = common_root(report);

  PageJson data = {
      {"name", short_name(report)}, {"input", report.input},   {"collection", collection_key(report)},
      {"root", file_url(root)},     {"method", report.method}, {"seed", std::to_string(report.seed)},
      {"version", version()},       {"notes", report.notes},   {"vocabulary", report.vocabulary}};
  data["items"] = item_columns(report.items, root);
  data["findings"] = finding_rows(report, alignments);
  data["labels"] = label_rows(catalogue, alignments);
  data["verdicts"] = each(report.verdicts, verdict_row);
  data["previews"] = each(make_previews(catalogue), preview_row);
  data["alignments"] = each(alignments.all, alignment_row);
  data["sequences"] = sequence_rows(catalogue, alignments);
  escape_strings(data);
  return data.dump();
}

}  // namespace oddnote::report
