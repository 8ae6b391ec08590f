#include "index/records.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "core/parallel.hpp"

namespace oddnote::indexing {
namespace {

// A `Holding` only refers to the name of its aspect. There are a few dozen of them.
std::string_view lasting(std::string name) {
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::scoped_lock lock(mutex);
  return *names.insert(std::move(name)).first;
}

// Writes or reads an entry. Each structure is taken apart whole, so that a new member cannot be forgotten.
template <class Archive>
class EntryCoder {
 public:
  explicit EntryCoder(Archive& archive) : archive_(archive) {}

  void code(Entry& entry) {
    auto& [item, rows, content, copy_mark, reviewed] = entry;
    all(item, rows, content, copy_mark, reviewed);
  }

 private:
  static constexpr bool kReads = std::is_same_v<Archive, FlatReader>;

  void all(auto&... fields) { (code(fields), ...); }

  void code(Item& item) {
    auto& [id, labels, split, file, sequence, fault, groups, within, signature, fault_rule, votes, label_kind,
           row_digest, text_digest, partners, declared_seconds, other_splits, title] = item;
    all(id, labels, split, file, sequence, fault, groups, within, signature, fault_rule, votes, label_kind,
        row_digest, text_digest, partners, declared_seconds, other_splits, title);
  }
  void code(scanning::Content& content) {
    auto& [medium, hash, refusal, flaw, remarks, title, book, feature_row, sequence, aligned, clip,
           chromagram, score, holdings, fault, timeline, whole_file] = content;
    all(medium, hash, refusal, flaw, remarks, title, book, feature_row, sequence, aligned, clip, chromagram,
        score, holdings, fault, timeline, whole_file);
  }
  // Left out: what became of the input's labels, and why an item was dropped. Only the export needs them.
  void code(std::shared_ptr<const verdicts::Review>& reviewed) {
    bool present = reviewed != nullptr;
    archive_(present);
    if (!present) return;
    verdicts::Review review = reviewed ? *reviewed : verdicts::Review();
    all(review.labels, review.confirmed, review.accepted, review.dropped, review.dropped_for_label,
        review.family);
    if constexpr (kReads) reviewed = std::make_shared<const verdicts::Review>(std::move(review));
  }
  void code(Within& within) {
    auto& [member, bytes, span, piece, channel] = within;
    all(member, span, piece, channel);
  }
  void code(Membership& membership) { all(membership.grouping, membership.group); }
  void code(Vote& vote) { all(vote.rater, vote.label); }
  void code(Partner& partner) {
    all(partner.column, partner.location.file, partner.location.within, partner.hash);
  }

  void code(std::filesystem::path& path) {
    if constexpr (kReads) {
      std::string text;
      archive_(text);
      path = std::move(text);
    } else {
      archive_(path.native());
    }
  }
  void code(const Rule*& rule) {
    RuleId id = rule == nullptr ? RuleId::unknown : rule->id;
    archive_(id);
    if constexpr (kReads) rule = id == RuleId::unknown ? nullptr : &rule_of(id);
  }
  void code(Holding& holding) {
    std::string aspect(holding.aspect);
    archive_(aspect, holding.digest, holding.tag);
    if constexpr (kReads) holding.aspect = lasting(std::move(aspect));
  }
  void code(std::optional<notation::Fault>& fault) {
    bool present = fault.has_value();
    archive_(present);
    if (present && !fault) fault.emplace();
    if (fault) all(fault->cut_short, fault->reason);
  }
  template <class T>
  requires(std::is_class_v<T>) void code(std::vector<T>& values) {
    std::uint64_t count = values.size();
    archive_(count);
    if constexpr (kReads) values.resize(count);
    for (T& value : values) code(value);
  }
  template <class T>
  void code(T& value) {
    archive_(value);
  }

  Archive& archive_;
};

}  // namespace

Records::Records(std::vector<Entry> entries)
    : held_(std::make_shared<const std::vector<Entry>>(std::move(entries))) {}

Flat<char> Records::bytes_between(std::uint64_t start, std::uint64_t end) const {
  if (!file_) return {bytes_->subspan(start, end - start), bytes_};
  std::vector<char> bytes(end - start);
  bytes.resize(file_->read(start, bytes));
  return Flat(std::move(bytes));
}

Entry Records::decoded(std::size_t entry) const {
  const auto bytes = std::make_shared<const Flat<char>>(bytes_between(starts_[entry], starts_[entry + 1]));
  FlatReader reader({bytes->data(), bytes->size()}, bytes);
  Entry result;
  EntryCoder(reader).code(result);
  return result;
}

std::shared_ptr<const Entry> Records::operator[](std::size_t entry) const {
  return held_ ? std::shared_ptr<const Entry>(held_, &(*held_)[entry])
               : std::make_shared<const Entry>(decoded(entry));
}

std::shared_ptr<const std::vector<Entry>> Records::all() const {
  if (held_) return held_;
  const auto entries = std::make_shared<std::vector<Entry>>(size());
  parallel_for(size(), [&](std::size_t i) { (*entries)[i] = decoded(i); });
  return entries;
}

Records::Written Records::write(const FlatWriter::Sink& sink) const {
  if (!held_) {
    const std::string_view all(bytes_->data(), starts_.back());
    constexpr std::uint64_t kPiece = 1 << 18;
    for (std::uint64_t start = 0; start < all.size(); start += kPiece) {
      const Flat<char> piece = bytes_between(start, std::min<std::uint64_t>(start + kPiece, all.size()));
      sink({piece.data(), piece.size()});
    }
    const auto find = [all](const void* address) {
      const std::uint64_t place = std::uintptr_t(address) - std::uintptr_t(all.data());
      return place < all.size() ? std::optional(place) : std::nullopt;
    };
    return {starts_, {.start = all.size(), .find = find}};
  }
  using Places = std::vector<std::pair<const void*, std::uint64_t>>;
  struct Record {
    std::string bytes;
    Places arrays;
  };
  constexpr std::size_t kAtOnce = 64;
  std::vector<std::uint64_t> starts = {0};
  const auto arrays = std::make_shared<Places>();
  std::vector<Record> records(kAtOnce);
  for (std::size_t first = 0; first < size(); first += kAtOnce) {
    records.resize(std::min(kAtOnce, size() - first));
    parallel_for(records.size(), [&](std::size_t i) {
      Record& record = records[i];
      record.bytes.clear();
      record.arrays.clear();
      FlatWriter writer([&](std::string_view bytes) { record.bytes += bytes; },
                        {.wrote = [&](const void* address, std::uint64_t place) {
                          record.arrays.emplace_back(address, place);
                        }});
      EntryCoder(writer).code(const_cast<Entry&>((*held_)[first + i]));  // one function serves both ways
      record.bytes.append(-record.bytes.size() % kFlatAlignment, '\0');
    });
    for (const Record& record : records) {
      sink(record.bytes);
      for (const auto& [address, place] : record.arrays) arrays->emplace_back(address, starts.back() + place);
      starts.push_back(starts.back() + record.bytes.size());
    }
  }
  std::ranges::sort(*arrays, std::less(), &Places::value_type::first);
  const auto find = [arrays](const void* address) {
    const auto found = std::ranges::lower_bound(*arrays, address, std::less(), &Places::value_type::first);
    return found != arrays->end() && found->first == address ? std::optional(found->second) : std::nullopt;
  };
  const std::uint64_t end = starts.back();
  return {Flat(std::move(starts)), {.start = end, .find = find}};
}

Records Records::load(FlatReader& reader, Flat<char> bytes) {
  Records records;
  records.bytes_ = std::make_shared<const Flat<char>>(std::move(bytes));
  reader(records.starts_);
  return records;
}

}  // namespace oddnote::indexing
