// Tables in formats that the Python package reads for the library: Parquet, Arrow and Excel.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace oddnote::io {

struct TableEdits;

/// By its name.
bool is_foreign_table(const std::filesystem::path& file);
/// Those among them whose cells may hold sound, and are then the members of an archive.
bool is_foreign_archive(const std::filesystem::path& file);
bool is_workbook(const std::filesystem::path& file);

/// The table as CSV or JSON, for `Table`. Sound in its cells becomes a column `path` that holds
/// `NAME.parquet/MEMBER`. Throws `Error`, which without a reader names the command that has one.
std::string foreign_table(const std::filesystem::path& file);

/// The bytes of a workbook with edits to the `rows` rows of its `foreign_table`. Throws `Error`.
std::string edited_workbook(const std::filesystem::path& file, std::size_t rows, const TableEdits& edits);

/// Each may be called from several threads, and throws `Error`.
struct ForeignReader {
  std::function<std::string(const std::filesystem::path&)> table;
  std::function<std::vector<std::pair<std::string, std::size_t>>(const std::filesystem::path&)>
      members;  ///< names, with their rows
  std::function<std::string(const std::filesystem::path&, std::size_t row)> cell;
  std::function<std::string(const std::filesystem::path&, std::size_t rows, const TableEdits&)> edited;
};

/// Call it before anything is read.
void set_foreign_reader(ForeignReader reader);

}  // namespace oddnote::io
