#include "index/shard.hpp"

#include <algorithm>
#include <cstring>

#include "core/parallel.hpp"
#include "io/mapped_file.hpp"
#include "io/scratch_file.hpp"

namespace oddnote::indexing {
namespace {

// A query needs no more of the groupings; `make_parts` takes the others from the entries again.
void each_partition(auto& groupings, auto& archive) {
  archive(groupings.repeats.first, groupings.families.first);
}

scanning::Matches as_links(const Grouping& grouping) {
  scanning::Matches links;
  for (std::size_t i = 0; i < grouping.first.size(); ++i) {
    if (grouping.first[i] != i) links.push_back({.a = i, .b = grouping.first[i]});
  }
  return links;
}

// Returns the number of bytes.
std::uint64_t write_rows(const FeatureRows& features, const FlatWriter::Sink& sink) {
  std::vector<float> row(features.columns);
  const std::string_view bytes(reinterpret_cast<const char*>(row.data()), row.size() * sizeof(float));
  for (std::size_t r = 0; r < features.rows; ++r) {
    features.read(r, row);
    sink(bytes);
  }
  return features.rows * bytes.size();
}

}  // namespace

Shard::Shard(scanning::Analysis analysis, Inventory files)
    : features(analysis.features),
      catalogue(analysis.entries, analysis.groupings.repeats),
      inventory(std::move(files)),
      vocabulary(std::move(analysis.vocabulary)),
      groupings{std::move(analysis.groupings.repeats), std::move(analysis.groupings.families)},
      repeats(std::move(analysis.repeat_search)),
      versions(std::move(analysis.version_search)),
      voices(std::move(analysis.voices)) {
  records = Records(std::move(analysis.entries));
}

void Shard::keep(std::span<const scanning::Part> parts, std::vector<scanning::Learned> learned) {
  if (parts.empty()) return;
  std::vector<LabelJudge> judges;
  judges.reserve(parts.size());
  for (std::size_t p = 0; p < parts.size(); ++p)
    judges.emplace_back(parts[p], std::move(learned[p]), features.names);
  judges_ = std::make_shared<const std::vector<LabelJudge>>(std::move(judges));
}

std::shared_ptr<const Shard> make_shard(scanning::Analysis collected, const Options& options,
                                        Inventory inventory) {
  scanning::find_damage_and_repeats(collected, options);
  scanning::find_families(collected, options);
  return std::make_shared<const Shard>(std::move(collected), std::move(inventory));
}

// The records come first, then the features, then all else, and last where that starts.
void Shard::save(const FlatWriter::Sink& sink, const FeatureRows& rows) const {
  auto [starts, sharing] = records.write(sink);
  const std::uint64_t first_feature = sharing.start;
  sharing.start += write_rows(rows, sink);
  FlatWriter writer(sink, sharing);
  writer(starts, features.names, rows.rows, first_feature, catalogue, inventory, vocabulary, voices);
  each_partition(groupings, writer);
  repeats.save(writer);
  versions.save(writer);
  const std::scoped_lock lock(mutex_);
  writer(judges_ != nullptr, judges_ ? judges_->size() : 0);
  for (std::size_t j = 0; judges_ && j < judges_->size(); ++j) (*judges_)[j].save(writer);
  writer(sharing.start);
}

Shard::Shard(const Flat<char>& bytes) {
  std::uint64_t start = 0;
  std::memcpy(&start, bytes.last(sizeof start).data(), sizeof start);
  FlatReader reader({bytes.data(), bytes.size()}, std::make_shared<const Flat<char>>(bytes), start);
  records = Records::load(reader, bytes);
  std::size_t rows = 0;
  std::uint64_t first_feature = 0;
  reader(features.names, rows, first_feature);
  features.rows = {rows, features.names.size(),
                   [bytes, first_feature](std::size_t row, std::span<float> out) {
                     std::copy_n(bytes.data() + first_feature + row * out.size_bytes(), out.size_bytes(),
                                 reinterpret_cast<char*>(out.data()));
                   }};
  reader(catalogue, inventory, vocabulary, voices);
  each_partition(groupings, reader);
  repeats = scanning::RepeatSearch::load(reader);
  versions = scanning::VersionSearch::load(reader);
  bool has_judges = false;
  std::size_t count = 0;
  reader(has_judges, count);
  if (!has_judges) return;
  std::vector<LabelJudge> judges;
  while (judges.size() < count) judges.push_back(LabelJudge::load(reader));
  judges_ = std::make_shared<const std::vector<LabelJudge>>(std::move(judges));
}

std::shared_ptr<Shard> Shard::on_disk() const {
  constexpr std::size_t kBytesAtOnce = 1 << 18;
  try {
    const auto file = std::make_shared<io::ScratchFile>();
    std::string waiting;
    const auto append = [&](std::string_view bytes) {
      if (waiting.size() + bytes.size() < kBytesAtOnce) return void(waiting += bytes);
      file->append(waiting);
      file->append(bytes);
      waiting.clear();
    };
    save(append, {});
    file->append(waiting);
    const auto mapped = std::make_shared<const io::MappedFile>(*file);
    auto shard = std::make_shared<Shard>(Flat<char>(mapped->bytes(), mapped));
    shard->features = features;
    shard->records.read_from(file);
    return shard;
  } catch (const Error&) {
    return nullptr;
  }
}

std::optional<std::size_t> Shard::with_id(std::string_view id) const {
  for (const auto& posting : catalogue.with_id(id)) {
    if (records[posting.item]->item.id == id) return posting.item;
  }
  return std::nullopt;
}

std::vector<std::size_t> Shard::with_file_of(const scanning::Entry& item) const {
  constexpr std::size_t kMostTried = 1000;
  std::vector<std::size_t> found;
  const Catalogue::Postings postings =
      item.item.file.empty() ? Catalogue::Postings() : catalogue.with_file(item);
  for (const auto& posting : postings.first(std::min(postings.size(), kMostTried))) {
    const std::shared_ptr<const Entry> entry = records[posting.item];
    std::error_code ignored;
    if (entry->item.within == item.item.within &&
        std::filesystem::equivalent(entry->item.file, item.item.file, ignored))
      found.push_back(posting.item);
  }
  return found;
}

std::vector<scanning::Part> Shard::make_parts(const Options& options) const {
  const auto members = records.all();
  const std::span<const Entry> entries = *members;
  const scanning::Groupings all =
      scanning::group_entries(entries, as_links(groupings.repeats), as_links(groupings.families));
  return scanning::make_parts(entries, features, scanning::find_damage(entries), all, versions, options)
      .parts;
}

bool Shard::learn(const Options& options) const {
  const std::scoped_lock lock(mutex_);
  if (judges_ && std::ranges::none_of(*judges_, &LabelJudge::lacks_model)) return false;
  begin_stage("Learning the labels");
  const std::vector<scanning::Part> parts = make_parts(options);
  std::vector<LabelJudge> judges = judges_ ? *judges_ : std::vector<LabelJudge>();
  for (std::size_t p = 0; p < parts.size(); ++p) {
    if (p == judges.size()) judges.emplace_back(parts[p], scanning::Learned(), features.names);
    if (judges[p].lacks_model()) judges[p].learn(parts[p], options.seed);
  }
  judges_ = std::make_shared<const std::vector<LabelJudge>>(std::move(judges));
  return true;
}

std::shared_ptr<const LabelJudge> Shard::judge_of(Medium medium) const {
  const std::scoped_lock lock(mutex_);
  for (std::size_t j = 0; judges_ && j < judges_->size(); ++j) {
    if ((*judges_)[j].outline().medium == medium) return {judges_, &(*judges_)[j]};
  }
  return nullptr;
}

const scanning::Part& Shard::whole_part(Medium medium, const Options& options) const {
  const std::scoped_lock lock(mutex_);
  if (parts_.empty()) parts_ = make_parts(options);
  return *std::ranges::find(parts_, medium, &scanning::Part::medium);
}

}  // namespace oddnote::indexing
