#include <algorithm>
#include <numeric>
#include <optional>

#include "core/span_length.hpp"
#include "detect/repeats/repeats.hpp"

namespace oddnote::detect {
namespace {

// Each link of a chain may lose a little at the ends. A copy must keep this share all the way to its keeper.
constexpr double kChainCoverage = 0.9;

bool has_timeline(const Match& match) { return length_of(match.overlap) > 0; }

/// The cause of two links in a row is the one that claims less.
std::string chained_cause(const Match& first, const Match& second) {
  using namespace repeat_cause;
  for (const char* cause : {kExcerpt, kAltered, kNearEqual, kTransposed, kSameSound}) {
    if (first.cause == cause || second.cause == cause) return cause;
  }
  return first.cause;
}

/// From `first.a` through `first.b`, which is `second.a`, to `second.b`; nothing if too little is left.
std::optional<Match> chained(const Match& first, const Match& second) {
  Match match{.a = first.a,
              .b = second.b,
              .cause = chained_cause(first, second),
              .similarity = std::min(first.similarity, second.similarity),
              .offset = second.offset + second.speed * first.offset,
              .overlap = first.overlap,
              .speed = first.speed * second.speed};
  if (match.cause == repeat_cause::kTransposed && match.offset == 0) match.cause = repeat_cause::kEqual;
  if (!has_timeline(first) || !has_timeline(second)) return match;
  match.overlap.start = std::max(first.overlap.start, (second.overlap.start - first.offset) / first.speed);
  match.overlap.end = std::min(first.overlap.end, (second.overlap.end - first.offset) / first.speed);
  if (length_of(match.overlap) < kChainCoverage * length_of(first.overlap)) return std::nullopt;
  return match;
}

class KeeperChoice {
 public:
  KeeperChoice(std::span<const Match> matches, std::size_t items) : links_(items), roles_(items, Role::open) {
    for (const Match& match : matches) {
      links_[match.b].push_back(match);
      if (match.cause != repeat_cause::kExcerpt) links_[match.a].push_back(reversed(match));
    }
  }

  /// Unless `keeper` is a copy already, gives it every open item that it covers, directly or through others.
  void claim_covered(std::size_t keeper) {
    if (roles_[keeper] != Role::open) return;
    roles_[keeper] = Role::single;
    const std::size_t first = copies_.size();
    for (const Match& link : links_[keeper]) {
      if (covers_open_item(link)) add_copy(link);
    }
    for (std::size_t next = first; next < copies_.size(); ++next) {
      for (const Match& link : links_[copies_[next].item]) {
        if (!covers_open_item(link)) continue;
        if (const std::optional<Match> match = chained(link, copies_[next].match)) add_copy(*match);
      }
    }
  }

  /// Unless `keeper` is a copy, gives it the items that overlap it and have no copies of their own.
  void claim_overlapping(std::size_t keeper) {
    if (roles_[keeper] == Role::copy) return;
    roles_[keeper] = Role::keeper;
    for (const Match& link : links_[keeper]) {
      if (link.cause == repeat_cause::kOverlap && roles_[link.a] == Role::single) add_copy(link);
    }
  }

  std::vector<Copy> finish() {
    std::ranges::sort(copies_, {}, &Copy::item);
    return std::move(copies_);
  }

 private:
  enum class Role : std::uint8_t { open, single, keeper, copy };

  bool covers_open_item(const Match& link) const {
    return link.cause != repeat_cause::kOverlap && roles_[link.a] == Role::open;
  }

  void add_copy(const Match& match) {
    roles_[match.a] = Role::copy;
    roles_[match.b] = Role::keeper;
    copies_.push_back({match.a, match.b, match});
  }

  std::vector<std::vector<Match>> links_;  ///< for each item, the matches in which it is b
  std::vector<Role> roles_;
  std::vector<Copy> copies_;
};

}  // namespace

Match reversed(const Match& match) {
  Match result = match;
  std::swap(result.a, result.b);
  result.speed = 1 / match.speed;
  result.offset = (0 - match.offset) / match.speed;  // never a negative zero
  if (has_timeline(match)) {
    result.overlap = {std::max(0.0, match.offset + match.speed * match.overlap.start),
                      match.offset + match.speed * match.overlap.end};
  }
  return result;
}

std::vector<Copy> choose_keepers(std::span<const Match> matches, std::span<const double> merit) {
  std::vector<std::size_t> order(merit.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t item) { return merit[item]; });
  KeeperChoice choice(matches, merit.size());
  for (const std::size_t item : order) choice.claim_covered(item);
  for (const std::size_t item : order) choice.claim_overlapping(item);
  return choice.finish();
}

}  // namespace oddnote::detect
