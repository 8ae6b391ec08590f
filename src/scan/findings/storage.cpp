// How each copy of a recording is stored, which the review page shows side by side.
#include "scan/findings/storage.hpp"

#include <unordered_map>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/file_status.hpp"
#include "oddnote/error.hpp"
#include "scan/load/header_reader.hpp"

namespace oddnote::scanning {
namespace {

constexpr std::size_t kLongestStoredTag = 200;  // bytes; lyrics and the like are only measured

Storage storage_of(const Entry& entry, HeaderReader& headers) {
  const StreamInfo& info = entry.content.clip->info;
  const Fidelity& fidelity = entry.content.clip->health.fidelity;
  const auto status = entry.item.within == Within{} ? io::file_status(entry.item.file) : std::nullopt;
  Storage storage{.codec = info.codec,
                  .bit_rate = info.bit_rate,
                  .sample_rate = info.sample_rate,
                  .channels = info.channels,
                  .bits = is_lossless(info.codec) ? fidelity.bits : 0,
                  .bandwidth = fidelity.bandwidth,
                  .bytes = status ? status->size : 0};
  try {
    for (const auto& [name, value] : headers.read(entry.item.location()).tags)
      storage.tags.push_back(
          {name, value.size() > kLongestStoredTag ? counted(value.size(), "byte") : value});
  } catch (const Error&) {
    storage.tags.clear();  // the file has gone since it was read
  }
  return storage;
}

}  // namespace

void add_storage(const Survey& survey, const Options& options, Report& report) {
  std::unordered_map<std::string_view, std::optional<Storage>> copies;
  for (const Finding& finding : report.findings) {
    if (rule_of(finding.rule).remedy == Remedy::drop_copy)
      copies.insert({{finding.id, {}}, {finding.other_id, {}}});
  }
  for (const Proof& proof : report.proofs) {
    if (!proof.excerpt) copies.insert({{proof.id, {}}, {proof.holder, {}}});
  }
  if (copies.empty()) return;
  HeaderReader headers(options.cache);
  std::vector<std::string_view> ids;
  ids.reserve(copies.size());
  for (const auto& [id, storage] : copies) ids.push_back(id);
  parallel_for(ids.size(), [&](std::size_t i) {
    const std::optional<std::size_t> number = survey.with_id(ids[i]);
    const std::shared_ptr<const Entry> entry = number ? survey.entry_at(*number) : nullptr;
    if (entry && entry->content.clip) copies.at(ids[i]) = storage_of(*entry, headers);
  });
  for (ItemResult& item : report.items) {
    if (const auto copy = copies.find(item.id); copy != copies.end()) item.storage = copy->second;
  }
}

}  // namespace oddnote::scanning
