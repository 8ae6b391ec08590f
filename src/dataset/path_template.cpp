
#include "dataset/column_names.hpp"
#include "dataset/row_files.hpp"
#include "io/table_writer.hpp"
#include "io/text.hpp"

namespace oddnote::dataset {

RowNames names_by_template(std::string_view text, const io::Table& table) {
  constexpr double kWidest = 64;
  struct Field {
    std::string before;
    std::size_t column = 0;
    std::size_t width = 0;
  };
  std::vector<Field> fields;
  for (std::size_t open = 0; (open = text.find('{')) != text.npos;) {
    const std::size_t close = text.find('}', open);
    if (close == text.npos) throw Error("--path-template: a brace is never closed");
    std::string_view name = text.substr(open + 1, close - open - 1);
    const std::size_t colon = name.rfind(":0");
    const auto width = colon == name.npos
                           ? std::nullopt
                           : io::parse_number(name.substr(colon + 1, name.find('d', colon) - colon - 1));
    if (width) name = name.substr(0, colon);
    fields.push_back({std::string(text.substr(0, open)), chosen_column(table, name, "path-template"),
                      static_cast<std::size_t>(std::min(width.value_or(0), kWidest))});
    text.remove_prefix(close + 1);
  }
  if (fields.empty())
    throw Error("--path-template needs the name of a column in braces, as in audio/{id}.wav");
  return [&table, fields, tail = std::string(text)](std::size_t row) {
    std::string path;
    for (const auto& [before, column, width] : fields) {
      const std::string cell = io::unguard(io::trim(table.cell(row, column)));
      path.append(before).append(width - std::min(width, cell.size()), '0').append(cell);
    }
    return path + tail;
  };
}

}  // namespace oddnote::dataset
