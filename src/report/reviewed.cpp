#include "report/reviewed.hpp"

#include <algorithm>

#include "oddnote/error.hpp"
#include "verdicts/file.hpp"
#include "verdicts/history.hpp"

namespace oddnote {
namespace report {

ReviewedItems::ReviewedItems(const Report& report) {
  for (const ItemResult& item : report.items) {
    if (items_.empty() || items_.back()->id != item.id) {
      items_.push_back(&item);
      filed_.push_back(item.filed.value_or(std::vector<std::string>()));
    }
    if (!item.filed && !item.label.empty()) filed_.back().push_back(item.label);
  }
  for (std::size_t i = 0; i < size(); ++i)
    subjects_.push_back(
        {item(i).id, verdicts::hash_in(item(i).content), filed_[i], item(i).split, item(i).signature});
  index_.emplace(subjects_);
}

verdicts::Reviews ReviewedItems::review(std::vector<Verdict> verdicts) const {
  for (Verdict& verdict : verdicts) tie(verdict);
  return verdicts::review(subjects_, *index_, verdicts);
}

}  // namespace report

std::vector<Verdict> gather_verdicts(const std::filesystem::path& folder, const std::filesystem::path& more) {
  std::error_code ignored;
  if (!more.empty() && !std::filesystem::equivalent(more, folder / verdicts::kFileName, ignored))
    add_verdicts(folder, read_verdicts(more));
  std::vector<Verdict> kept = verdicts::kept_in(folder);
  if (std::ranges::none_of(kept, [](const Verdict& verdict) { return verdict.seen.empty(); })) return kept;

  // Their ids are those of the report that their author looked at, whatever has happened to the rows since.
  Report earlier;
  try {
    earlier = read_report(folder / "report.json");
  } catch (const Error&) {
    return kept;
  }
  const verdicts::Merged merged = verdicts::merge(earlier.verdicts, kept);
  kept.assign(merged.verdicts.begin() + static_cast<std::ptrdiff_t>(merged.leftover), merged.verdicts.end());
  const report::ReviewedItems items(earlier);
  for (Verdict& verdict : kept) items.tie(verdict);
  return kept;
}

}  // namespace oddnote
