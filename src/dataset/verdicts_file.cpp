// verdicts.csv, which the review page writes and people may edit.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "io/file.hpp"
#include "io/table.hpp"
#include "io/table_writer.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"
#include "oddnote/report.hpp"

namespace oddnote {
namespace {

constexpr int kVerdictsFormat = 1;
constexpr std::array<std::string_view, 7> kVerdictColumns = {"id",      "label", "verdict", "new_label",
                                                             "content", "kinds", "format"};

std::optional<std::size_t> verdict_column(const io::Table& table, std::string_view name) {
  const auto found = table.columns_named({&name, 1});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<Verdict> verdicts_in(const io::Table& table, const std::filesystem::path& file) {
  std::map<std::string_view, std::optional<std::size_t>> columns;
  for (const auto name : kVerdictColumns) columns[name] = verdict_column(table, name);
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
    if (io::parse_number(cell("format")).value_or(kVerdictsFormat) > kVerdictsFormat)
      throw refuse("was written by a newer oddnote");
    const std::string word = io::lower(io::trim(cell("verdict")));
    if (word.empty()) continue;
    const auto action = action_from_name(word);
    if (!action) throw refuse(fmt::format("has the verdict '{}', not keep, drop or relabel", word));
    if (action == Verdict::Action::relabel && io::trim(cell("new_label")).empty())
      throw refuse("says relabel, but has no new_label");
    verdicts.push_back({cell("id"), cell("label"), *action, cell("new_label"),
                        std::string(io::trim(cell("content"))), cell("kinds")});
  }
  return verdicts;
}

// Of each item's given verdicts, those past the longest beginning that the held ones already end with.
std::vector<Verdict> new_verdicts(const std::vector<Verdict>& held, const std::vector<Verdict>& given) {
  std::map<std::string_view, std::vector<Verdict>> held_by_id, given_by_id;
  for (const Verdict& verdict : held) held_by_id[verdict.id].push_back(verdict);
  for (const Verdict& verdict : given) given_by_id[verdict.id].push_back(verdict);
  std::vector<Verdict> fresh;
  for (const auto& [id, wanted] : given_by_id) {
    const auto& there = held_by_id[id];
    auto known = static_cast<std::ptrdiff_t>(std::min(there.size(), wanted.size()));
    while (!std::equal(there.end() - known, there.end(), wanted.begin())) --known;
    fresh.insert(fresh.end(), wanted.begin() + known, wanted.end());
  }
  return fresh;
}

void add_verdicts(const std::vector<Verdict>& verdicts, const std::filesystem::path& file) {
  const io::Table table =
      std::filesystem::exists(file) ? io::Table::read(file) : io::Table("id,label,verdict\n");
  const std::vector<Verdict> wanted = new_verdicts(verdicts_in(table, file), verdicts);
  if (wanted.empty()) return;

  // A person's own columns, such as comments, keep their place.
  std::vector<std::string> header = table.header();
  for (std::size_t row = 0; row < table.rows(); ++row)
    header.resize(std::max(header.size(), table.width(row)));
  std::array<std::size_t, kVerdictColumns.size()> places{};
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i] = verdict_column(table, kVerdictColumns[i]).value_or(header.size());
    if (places[i] == header.size()) header.emplace_back(kVerdictColumns[i]);
  }
  io::TableWriter writer;
  for (const auto& name : header) writer.raw(name);
  writer.end_row();
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t column = 0; column < header.size(); ++column) writer.raw(table.cell(row, column));
    writer.end_row();
  }
  const std::string format = std::to_string(kVerdictsFormat);
  for (const Verdict& verdict : wanted) {
    const std::array<std::string_view, kVerdictColumns.size()> values = {
        verdict.id,    verdict.label, action_name(verdict.action), verdict.new_label, verdict.content,
        verdict.kinds, format};
    std::vector<std::string_view> cells(header.size());
    for (std::size_t i = 0; i < places.size(); ++i) cells[places[i]] = values[i];
    for (const auto cell : cells) writer.text(cell);
    writer.end_row();
  }
  io::write_file(file, writer.str());
}

}  // namespace

std::vector<Verdict> read_verdicts(const std::filesystem::path& file) {
  return verdicts_in(io::Table::read(file), file);
}

std::vector<Verdict> gather_verdicts(const std::filesystem::path& folder, const std::filesystem::path& more) {
  const std::filesystem::path kept = folder / "verdicts.csv";
  if (!more.empty()) add_verdicts(read_verdicts(more), kept);
  return std::filesystem::exists(kept) ? read_verdicts(kept) : std::vector<Verdict>();
}

}  // namespace oddnote
