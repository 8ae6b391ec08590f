// verdicts.csv, which the review page writes and people may edit.
#include "verdicts/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <map>

#include "io/file.hpp"
#include "io/folder.hpp"
#include "io/table.hpp"
#include "io/table_writer.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"
#include "verdicts/history.hpp"

namespace oddnote {
namespace verdicts {
namespace {

constexpr int kFormat = 2;
constexpr std::array<std::string_view, 8> kColumns = {"id",      "label", "verdict", "new_label",
                                                      "content", "kinds", "format",  "time"};

std::optional<std::size_t> column_of(const io::Table& table, std::string_view name) {
  const auto found = table.columns_named({&name, 1});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<Verdict> verdicts_in(const io::Table& table, const std::filesystem::path& file) {
  std::map<std::string_view, std::optional<std::size_t>> columns;
  for (const auto name : kColumns) columns[name] = column_of(table, name);
  if (!columns["id"] || !columns["verdict"])
    throw Error(fmt::format("{}: verdicts need the columns 'id' and 'verdict'", file.string()));

  std::vector<Verdict> verdicts;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto cell = [&](std::string_view name) {
      return std::string(columns[name] ? io::unguard(table.cell(row, *columns[name])) : "");
    };
    const auto refuse = [&](std::string_view cause) {
      return Error(fmt::format("{}: row {} {}", file.string(), row + 1, cause));
    };
    const auto format = io::parse_number(cell("format"));

    const std::string word = io::lower(io::trim(cell("verdict")));
    if (word.empty()) continue;
    if (format > kFormat) throw refuse("was written by a newer oddnote");
    const auto action = action_from_name(word);
    if (!action) throw refuse(fmt::format("has the verdict '{}', not keep, drop, relabel or undo", word));
    if (action == Verdict::Action::relabel && io::trim(cell("new_label")).empty())
      throw refuse("says relabel, but has no new_label");
    // Under format 1, a column called `time` is the reviewer's own, and may hold anything.
    const auto time = parse_time(io::trim(cell("time")));
    if (!time && format == kFormat && !io::trim(cell("time")).empty())
      throw refuse(fmt::format("has the time '{}'; write it as 2026-05-17T09:30:00Z", cell("time")));
    const std::string content(io::trim(cell("content")));
    const bool tells_copies = format != 1 || content.find('-') != content.npos;
    std::string kinds = io::lower(cell("kinds"));
    std::ranges::replace(kinds, ',', ' ');
    verdicts.push_back({cell("id"), cell("label"), *action, cell("new_label"), content, kinds,
                        time.value_or(0), tells_copies ? content : ""});
  }
  return verdicts;
}

// Given twice, a file adds nothing.
std::vector<Verdict> new_verdicts(std::span<const Verdict> held, std::span<const Verdict> given) {
  Merged merged = merge(given, held);
  merged.verdicts.resize(merged.leftover);
  return std::move(merged.verdicts);
}

// A person's own columns, such as comments, keep their place.
std::string with_rows_added(const io::Table& table, std::span<const Verdict> verdicts) {
  std::vector<std::string> header = table.header();
  for (std::size_t row = 0; row < table.rows(); ++row)
    header.resize(std::max(header.size(), table.width(row)));
  std::array<std::size_t, kColumns.size()> places{};
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i] = column_of(table, kColumns[i]).value_or(header.size());
    if (places[i] == header.size()) header.emplace_back(kColumns[i]);
  }
  io::TableWriter writer;
  for (const auto& name : header) writer.raw(name);
  writer.end_row();
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t column = 0; column < header.size(); ++column) writer.raw(table.cell(row, column));
    writer.end_row();
  }
  for (const Verdict& verdict : verdicts) {
    const std::string format = std::to_string(!verdict.content.empty() && verdict.seen.empty() ? 1 : kFormat);
    const std::string time = verdict.time == 0 ? "" : time_text(verdict.time);
    const std::array<std::string_view, kColumns.size()> values = {verdict.id,
                                                                  verdict.label,
                                                                  action_name(verdict.action),
                                                                  verdict.new_label,
                                                                  verdict.content,
                                                                  verdict.kinds,
                                                                  format,
                                                                  time};
    std::vector<std::string_view> cells(header.size());
    for (std::size_t i = 0; i < places.size(); ++i) cells[places[i]] = values[i];
    for (const auto cell : cells) writer.text(cell);
    writer.end_row();
  }
  return writer.str();
}

io::Table kept_table(const std::filesystem::path& file) {
  return std::filesystem::exists(file) ? io::Table::read(file) : io::Table("id,label,verdict\n");
}

}  // namespace

std::vector<Verdict> kept_in(const std::filesystem::path& folder) {
  return verdicts_in(kept_table(folder / kFileName), folder / kFileName);
}

}  // namespace verdicts

std::vector<Verdict> read_verdicts(const std::filesystem::path& file) {
  std::vector<Verdict> given = verdicts::verdicts_in(io::Table::read(file), file);
  const auto written = std::chrono::file_clock::to_sys(std::filesystem::last_write_time(file));
  const auto saved = std::chrono::floor<std::chrono::milliseconds>(written).time_since_epoch().count();
  // Rows of format 1 that a timed row follows are older than that one.
  std::int64_t next = saved;
  for (auto verdict = given.rbegin(); verdict != given.rend(); ++verdict) {
    if (verdict->time == 0) verdict->time = next;
    next = std::min(next, verdict->time);
  }
  return given;
}

void add_verdicts(const std::filesystem::path& folder, std::span<const Verdict> verdicts) {
  const io::FolderLock lock(folder);
  const std::filesystem::path file = folder / verdicts::kFileName;
  const io::Table table = verdicts::kept_table(file);
  const std::vector<Verdict> fresh = verdicts::new_verdicts(verdicts::verdicts_in(table, file), verdicts);
  if (!fresh.empty()) io::write_file(file, verdicts::with_rows_added(table, fresh));
}

}  // namespace oddnote
