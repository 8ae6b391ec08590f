#include "evaluate/truth.hpp"

#include <fmt/format.h>

#include <array>
#include <set>
#include <string_view>

#include "core/wording.hpp"
#include "io/table.hpp"
#include "io/table_writer.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::evaluating {
namespace {

constexpr std::array<std::string_view, 1> kTruthIdHeaders = {"id"};
constexpr std::array<std::string_view, 2> kTruthFaultHeaders = {"fault", "kind"};

std::vector<bool> items_listed(const std::unordered_set<std::string>& ids, const Subject& subject) {
  const bool are_rows = subject.part().medium == Medium::features;
  std::vector<bool> found;
  for (const std::string& id : subject.ids) {
    found.push_back(ids.contains(id) ||
                    (!are_rows && ids.contains(std::filesystem::path(id).stem().string())));
  }
  return found;
}

}  // namespace

Truth::Truth(const std::filesystem::path& file, std::vector<std::string>& notes) {
  const io::Table table = io::Table::read(file);
  const std::vector<std::size_t> id_columns = table.columns_named(kTruthIdHeaders);
  const std::vector<std::size_t> fault_columns = table.columns_named(kTruthFaultHeaders);
  if (id_columns.empty()) throw Error(fmt::format("{} has no column called id", file.string()));

  std::set<std::string> other_faults;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string id(io::unguard(table.cell(row, id_columns[0])));
    const std::string fault =
        fault_columns.empty() ? "mislabel" : io::lower(io::trim(table.cell(row, fault_columns[0])));
    const bool wrong_label = fault.starts_with("mislabel") || fault == "outlier";
    if (wrong_label) mislabelled_.insert(id);
    if (wrong_label || fault.starts_with("damage") || fault == "distortion") {
      faulty_.insert(id);
    } else {
      other_faults.insert(fmt::format("'{}'", fault));
    }
  }
  if (other_faults.empty()) return;
  notes.push_back(fmt::format("Skipped the known faults that are neither wrong labels nor damage: {}.",
                              listed(std::vector(other_faults.begin(), other_faults.end()))));
}

std::vector<bool> Truth::mislabelled(const Subject& subject) const {
  return items_listed(mislabelled_, subject);
}

std::vector<bool> Truth::faulty(const Subject& subject) const { return items_listed(faulty_, subject); }

}  // namespace oddnote::evaluating
