#include "report/stored.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/parallel.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "report/tables.hpp"

namespace oddnote {
namespace {

using Stored = nlohmann::ordered_json;
constexpr std::uint64_t kMaxReportBytes = std::uint64_t{8} << 30;

// Each record lists its fields once, for both directions. A field that holds its default is left out.
template <class Record, class Field>
void stored_fields(Record& r, const Field& field) {
  using Plain = std::remove_const_t<Record>;
  if constexpr (std::is_same_v<Plain, ItemResult>) {
    field("id", r.id, true), field("label", r.label, true), field("score", r.score, true),
        field("flagged", r.flagged, true);
    field("suggested_label", r.suggested_label, true), field("note", r.note), field("remarks", r.remarks),
        field("medium", r.medium);
    field("filed", r.filed), field("groups", r.groups), field("family", r.family), field("within", r.within),
        field("title", r.title), field("signature", r.signature);
    field("split", r.split), field("artist", r.artist), field("rows", r.rows), field("cohort", r.cohort),
        field("file", r.file);
    field("content", r.content), field("seconds", r.seconds), field("key_shift", r.key_shift),
        field("rank", r.rank), field("position", r.position);
  } else if constexpr (std::is_same_v<Plain, Finding>) {
    field("id", r.id, true), field("kind", r.kind, true), field("other_id", r.other_id, true),
        field("reason", r.reason, true);
    field("evidence", r.evidence, true), field("cause", r.cause, true), field("label", r.label),
        field("other_label", r.other_label);
    field("score", r.score, true), field("span", r.span), field("offset", r.offset),
        field("related", r.related), field("suggestions", r.suggestions);
  } else if constexpr (std::is_same_v<Plain, LabelResult>) {
    field("label", r.label, true), field("medium", r.medium), field("items", r.items, true),
        field("flagged", r.flagged, true);
    field("equal_sequences", r.equal_sequences), field("typical", r.typical),
        field("confused_with", r.confused_with);
  } else if constexpr (std::is_same_v<Plain, Verdict>) {
    field("id", r.id, true), field("label", r.label), field("verdict", r.action, true),
        field("new_label", r.new_label), field("kinds", r.kinds), field("content", r.content),
        field("time", r.time), field("seen", r.seen);
  } else if constexpr (std::is_same_v<Plain, Within>) {
    field("member", r.member), field("span", r.span), field("piece", r.piece);
  } else if constexpr (std::is_same_v<Plain, Membership>) {
    field("grouping", r.grouping, true), field("group", r.group, true);
  } else if constexpr (std::is_same_v<Plain, Source>) {
    field("path", r.path), field("table_hash", r.table_hash), field("path_column", r.path_column),
        field("label_column", r.label_column);
    field("id_column", r.id_column), field("split_column", r.split_column),
        field("label_separator", r.label_separator), field("indicator_columns", r.indicator_columns);
    field("group_columns", r.group_columns), field("labels_run_on", r.labels_run_on),
        field("encoding", r.encoding);
    field("inputs", r.inputs), field("parts", r.parts), field("first_row", r.first_row),
        field("also_read", r.also_read);
  } else if constexpr (std::is_same_v<Plain, Related>) {
    field("id", r.id, true), field("label", r.label, true), field("similarity", r.similarity, true);
  } else if constexpr (std::is_same_v<Plain, Suggestion>) {
    field("label", r.label, true), field("probability", r.probability, true);
  } else {
    field("start", r.start, true), field("end", r.end, true);
  }
}

template <class T>
constexpr bool kIsOptional = requires(T value) {
  value.has_value();
};
template <class T>
constexpr bool kIsText = std::is_same_v<T, std::string> || std::is_same_v<T, std::filesystem::path>;
template <class T>
constexpr bool kIsList = !kIsText<T> && requires(T value) {
  value.size();
};

using MapPosition = std::array<float, 2>;

template <class T>
bool holds_default(const T& value) {
  if constexpr (kIsOptional<T>)
    return !value.has_value();
  else if constexpr (kIsText<T> || kIsList<T>)
    return value.empty();
  else
    return value == T{};
}

template <class T>
Stored to_stored(const T& value) {
  if constexpr (std::is_same_v<T, Kind>)
    return kind_name(value);
  else if constexpr (std::is_same_v<T, Medium>)
    return medium_name(value);
  else if constexpr (std::is_same_v<T, Verdict::Action>)
    return action_name(value);
  else if constexpr (kIsText<T>)
    return io::escape_bytes(std::string(value));
  else if constexpr (std::is_same_v<T, Span>)  // to the microsecond, however long the recording
    return {{"start", std::round(value.start * 1e6) / 1e6}, {"end", std::round(value.end * 1e6) / 1e6}};
  else if constexpr (std::is_same_v<T, double>)
    return io::parse_number(fmt::format("{:.6g}", value)).value_or(value);
  else if constexpr (std::is_same_v<T, MapPosition>)
    return {std::round(value[0] * 1e4) / 1e4, std::round(value[1] * 1e4) / 1e4};
  else if constexpr (std::is_arithmetic_v<T>)
    return value;
  else if constexpr (kIsOptional<T>)
    return value ? to_stored(*value) : Stored();
  else if constexpr (kIsList<T>) {
    Stored list = Stored::array();
    for (const auto& element : value) list.push_back(to_stored(element));
    return list;
  } else {
    Stored object = Stored::object();
    stored_fields(value, [&](const char* key, const auto& member, bool always = false) {
      if (always || !holds_default(member)) object[key] = to_stored(member);
    });
    return object;
  }
}

template <class T>
void from_stored(const Stored& json, T& value) {
  if constexpr (std::is_same_v<T, Kind>)
    value = kind_from_name(json.get<std::string>()).value();
  else if constexpr (std::is_same_v<T, Medium>)
    value = medium_from_name(json.get<std::string>()).value();
  else if constexpr (std::is_same_v<T, Verdict::Action>)
    value = action_from_name(json.get<std::string>()).value();
  else if constexpr (kIsText<T>)
    value = io::unescape_bytes(json.get<std::string>());
  else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, MapPosition>)
    json.get_to(value);
  else if constexpr (kIsOptional<T>)
    from_stored(json, value.emplace());
  else if constexpr (kIsList<T>) {
    for (const auto& element : json) from_stored(element, value.emplace_back());
  } else {
    if constexpr (std::is_same_v<T, Span>) value.end = INFINITY;  // which JSON stores as null
    stored_fields(value, [&](const char* key, auto& member, bool = false) {
      if (json.contains(key) && !json[key].is_null()) from_stored(json[key], member);
    });
  }
}

// A record to a line, each made by itself: a tree of the whole report would take ten times its text.
template <class Make>
void append_list(std::string& text, std::string_view key, std::size_t count, const Make& make) {
  std::vector<std::string> lines(count);
  parallel_for(count, [&](std::size_t i) { lines[i] = make(i).dump(); });
  text += fmt::format(",\n\"{}\":[", key);
  for (std::size_t i = 0; i < count; ++i) text.append(i == 0 ? "\n" : ",\n").append(lines[i]);
  text += ']';
}

Sequence stored_consensus(const Stored& label, Medium medium, std::vector<std::string>& vocabulary) {
  Sequence sequence{.alphabet = medium == Medium::melody   ? Alphabet::melody
                                : medium == Medium::chords ? Alphabet::chords
                                                           : Alphabet::tokens};
  const auto text = label.at("consensus").get<std::string>();
  for (const auto word : io::split_words(text)) {
    Symbol symbol = sequence.alphabet == Alphabet::melody ? -11 : 0;
    if (sequence.alphabet == Alphabet::tokens) {
      symbol = static_cast<Symbol>(vocabulary.size());
      vocabulary.emplace_back(word);
    }
    while (symbol < 23 && symbol_name(sequence.alphabet, symbol, vocabulary) != word) ++symbol;
    sequence.symbols.push_back(symbol);
  }
  return sequence;
}

// Format 1 had no `signature`, and its other files only among the options.
void migrate_format_1(Report& report) {
  report.keepers_confirmed = false;
  const bool numbered = !report.source.id_column && !report.source.path_column;
  for (ItemResult& item : report.items) {
    const bool counts_rows = numbered && !item.rows.empty() && item.id == std::to_string(item.rows[0]);
    item.signature = counts_rows || item.within.piece != 0 ? 1 : 0;
  }
  for (const auto& [name, value] : report.options) {
    if (name == "labels")
      report.source.also_read = {value,
                                 report.source.path.parent_path() / std::filesystem::path(value).filename()};
  }
}

// Takes each item out of the tree as soon as it is parsed, since a tree of them all is five times their size.
Stored parse_without_items(const std::string& text, std::vector<ItemResult>& items) {
  std::size_t most = 0;
  for (auto at = text.find("\"flagged\":"); at != text.npos; at = text.find("\"flagged\":", at + 1)) ++most;
  items.reserve(most);
  bool in_items = false, newer = false;
  std::string key;
  return Stored::parse(text, [&](int depth, Stored::parse_event_t event, const Stored& json) {
    using Event = Stored::parse_event_t;
    if (depth == 1 && event == Event::key) in_items = json.get_to(key) == "items";
    if (depth == 1 && event == Event::value && key == "format_version") newer = json > report::kReportFormat;
    if (depth != 2 || event != Event::object_end || !in_items) return true;
    if (newer) return false;
    ItemResult& item = items.emplace_back();
    from_stored(json, item);
    if (json.value("in_book", false))  // which format 1 had for `within.piece`
      item.within.piece =
          static_cast<std::size_t>(io::parse_number(item.id.substr(item.id.rfind('#') + 1)).value_or(1));
    return false;
  });
}

Report stored_report(const std::string& text) {
  Report report;
  const Stored json = parse_without_items(text, report.items);
  if (json.at("format_version").get<int>() > report::kReportFormat)
    throw Error("it was written by a newer oddnote");
  const auto read = [&](const char* key, auto& member) { from_stored(json.at(key), member); };
  read("input", report.input), read("source", report.source), read("method", report.method),
      read("seed", report.seed);
  read("notes", report.notes), read("verdicts", report.verdicts), read("labels", report.labels),
      read("findings", report.findings), read("items", report.items);
  for (const auto& option : json.at("options").items())
    from_stored(option.value(), report.options.emplace_back(option.key(), "").second);
  for (std::size_t i = 0; i < report.labels.size(); ++i) {
    const Stored& label = json["labels"][i];
    if (label.contains("consensus"))
      report.labels[i].consensus = stored_consensus(label, report.labels[i].medium, report.vocabulary);
  }
  if (json.contains("account")) read("account", report.account);
  if (json["format_version"] == 1) migrate_format_1(report);
  return report;
}

// An open object with all but the items.
std::string stored_head(const Report& report) {
  Stored head = {{"program", "oddnote"},
                 {"program_version", version()},
                 {"format_version", report::kReportFormat},
                 {"input", to_stored(report.input)},
                 {"source", to_stored(report.source)},
                 {"method", report.method},
                 {"seed", report.seed},
                 {"options", Stored::object()},
                 {"counts", Stored::object()},
                 {"account", to_stored(report.account)},
                 {"notes", to_stored(report.notes)}};
  for (const auto& [name, value] : report.options) head["options"][name] = to_stored(value);
  std::array<std::size_t, kKindCount> counts{};
  for (const Finding& finding : report.findings) ++counts.at(static_cast<std::size_t>(finding.kind));
  for (int kind = 0; kind < kKindCount; ++kind)
    head["counts"][std::string(kind_name(Kind(kind)))] = counts.at(kind);

  std::string text = head.dump(1);
  text.resize(text.size() - 2);
  append_list(text, "findings", report.findings.size(),
              [&](std::size_t i) { return to_stored(report.findings[i]); });
  append_list(text, "labels", report.labels.size(), [&](std::size_t i) {
    Stored label = to_stored(report.labels[i]);
    if (const auto& consensus = report.labels[i].consensus)
      label["consensus"] = to_stored(report::sequence_text(*consensus, report.vocabulary));
    return label;
  });
  append_list(text, "verdicts", report.verdicts.size(),
              [&](std::size_t i) { return to_stored(report.verdicts[i]); });
  return text;
}

// One field of all items, with null for its default. Empty if no item has another value.
std::string stored_column(std::span<const ItemResult> items, const char* name, std::size_t place) {
  std::string cells;
  bool filled = false;
  for (const ItemResult& item : items) {
    std::size_t field = 0;
    stored_fields(item, [&](const char*, const auto& member, bool = false) {
      if (field++ != place) return;
      filled |= !holds_default(member);
      cells.append(holds_default(member) ? "null" : to_stored(member).dump()) += ',';
    });
  }
  return filled ? fmt::format("\"{}\":[{}]", name, std::string_view(cells).substr(0, cells.size() - 1)) : "";
}

const char* remedy_name(Remedy remedy) {
  static constexpr std::array kNames = {"none",       "drop_item", "drop_copy",    "drop_row",
                                        "drop_label", "relabel",   "repair_splits"};
  return kNames.at(static_cast<std::size_t>(remedy));
}

}  // namespace

std::string report::columnar_json(const Report& report, std::span<const std::string_view> skipped) {
  std::vector<const char*> names;
  const ItemResult any;
  stored_fields(any, [&](const char* name, const auto&, bool = false) { names.push_back(name); });
  std::vector<std::string> columns(names.size());
  parallel_for(names.size(), [&](std::size_t i) {
    if (std::ranges::count(skipped, names[i]) == 0) columns[i] = stored_column(report.items, names[i], i);
  });
  std::erase(columns, "");
  return fmt::format("{},\n\"items\":{{{}}}}}", stored_head(report), fmt::join(columns, ",\n"));
}

std::string report::report_json(const Report& report) {
  std::string text = stored_head(report);
  append_list(text, "items", report.items.size(), [&](std::size_t i) { return to_stored(report.items[i]); });
  return text + "\n}\n";
}

std::string report::checked_json(std::span<const Checked> results) {
  Stored list = Stored::array();
  for (const Checked& result : results) {
    Stored item = to_stored(result.item);
    item.erase("rows");
    item["verdict"] = result.verdict;
    if (!result.likeliest.empty()) item["likeliest"] = to_stored(result.likeliest);
    item["findings"] = to_stored(result.findings);
    list.push_back(std::move(item));
  }
  return list.dump(1) + '\n';
}

std::string report::rules_json(std::span<const Rule* const> rules) {
  Stored list = Stored::array();
  for (const Rule* rule : rules) {
    list.push_back({{"rule", rule->name()},
                    {"kind", kind_name(rule->kind)},
                    {"cause", rule->cause},
                    {"gravity", gravity_name(rule->gravity)},
                    {"any", rule->counts_for_any()},
                    {"summary", rule->summary},
                    {"meaning", rule->meaning},
                    {"wrong_when", rule->wrong_when},
                    {"advice", rule->advice},
                    {"remedy", remedy_name(rule->remedy)},
                    {"export", remedy_text(rule->remedy)},
                    {"kind_summary", kind_summary(rule->kind)}});
  }
  return list.dump(1) + '\n';
}

Report read_report(const std::filesystem::path& file) {
  const auto refuse = [&](std::string_view cause) {
    return Error(fmt::format("{}: {}", file.string(), cause));
  };
  try {
    return stored_report(io::read_file(file, kMaxReportBytes));
  } catch (const Error& error) {
    throw refuse(error.what());
  } catch (const Stored::exception& error) {
    throw refuse(fmt::format("it is not a whole report of oddnote ({})", error.what()));
  } catch (const std::bad_optional_access&) {
    throw refuse("it names a kind of finding, a medium or a verdict that oddnote does not know");
  }
}

}  // namespace oddnote
