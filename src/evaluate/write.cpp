#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <string_view>

#include "io/file.hpp"
#include "io/table_writer.hpp"
#include "io/text.hpp"
#include "oddnote/evaluate.hpp"

namespace oddnote {
namespace {

using Cells = std::vector<std::string>;

std::string markdown_text(std::string_view raw) {
  constexpr std::string_view kMarkup = "\\`*[]<>|&~$";
  std::string text;
  for (const char c : io::printable(raw)) {
    // An underscore within a word cannot open emphasis.
    const bool opens =
        c == '_' && (text.empty() || std::isalnum(static_cast<unsigned char>(text.back())) == 0);
    if (opens || kMarkup.find(c) != std::string_view::npos) text += '\\';
    text += c;
  }
  return text;
}

std::string markdown_table(const Evaluation::Table& table) {
  std::vector<Cells> lines = {table.header};
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  std::vector<std::size_t> widths(table.header.size(), 1);
  for (Cells& cells : lines) {
    cells.resize(widths.size());
    for (std::size_t c = 0; c < cells.size(); ++c) {
      cells[c] = markdown_text(cells[c]);
      widths[c] = std::max(widths[c], cells[c].size());
    }
  }
  Cells rule;
  for (const std::size_t width : widths) rule.emplace_back(width, '-');
  lines.insert(lines.begin() + 1, rule);

  std::string text = fmt::format("## {}\n\n", markdown_text(table.title));
  for (const Cells& cells : lines) {
    for (std::size_t c = 0; c < cells.size(); ++c) text += fmt::format("| {:{}} ", cells[c], widths[c]);
    text += "|\n";
  }
  return text + '\n';
}

std::string csv_table(const Evaluation::Table& table) {
  io::TableWriter writer;
  const auto write = [&](const Cells& cells) {
    for (const std::string& cell : cells) io::parse_number(cell) ? writer.raw(cell) : writer.text(cell);
    writer.end_row();
  };
  write(table.header);
  std::ranges::for_each(table.rows, write);
  return writer.str();
}

}  // namespace

std::string evaluation_markdown(const Evaluation& evaluation) {
  std::string text;
  for (const Evaluation::Table& table : evaluation.tables) text += markdown_table(table);
  if (!evaluation.notes.empty()) text += "## Notes\n\n";
  for (const std::string& note : evaluation.notes) text += fmt::format("- {}\n", markdown_text(note));
  return text;
}

void write_evaluation(const Evaluation& evaluation, const std::filesystem::path& folder) {
  std::string page = "# Evaluation\n\n" + evaluation_markdown(evaluation);
  for (const Evaluation::Table& table : evaluation.tables) {
    io::write_file(folder / (table.name + ".csv"), csv_table(table));
  }
  if (!evaluation.plots.empty()) page += "\n## Plots\n";
  for (const Evaluation::Plot& plot : evaluation.plots) {
    io::write_file(folder / (plot.name + ".svg"), plot.svg);
    page += fmt::format("\n![{0}]({0}.svg)\n", plot.name);
  }
  io::write_file(folder / "evaluation.md", page);
}

}  // namespace oddnote
