// Answers one query of a `ClipIndex`: from hits to alignments to candidates, leaving out jingles.
#include <algorithm>
#include <map>
#include <numeric>

#include "core/parallel.hpp"
#include "core/span_length.hpp"
#include "detect/repeats/attack_alignment.hpp"
#include "detect/repeats/clip_index.hpp"
#include "detect/repeats/clip_match.hpp"

namespace oddnote::detect {
namespace {

constexpr int kHitsPerKey = 8;
constexpr std::size_t kMatchesPerMoment = 4;
constexpr std::size_t kMostStretches = 32;  // of one pair
// A query gives up after aligning this many clips in vain, and one more for every few seconds that it lasts.
constexpr double kFailuresAllowed = 3;
constexpr double kSecondsPerFailure = 3;
// The search for the holders of a jingle looks further, since some may be copies of each other.
constexpr int kJingleHitsPerKey = 32;
constexpr std::size_t kJingleHoldersTried = 32;

bool holds(Span span, double second) { return span.start <= second && second <= span.end; }

bool covers(Span outer, Span inner) {
  return std::max(0.0, outer.start - inner.start) + std::max(0.0, inner.end - outer.end) < kJingleEdge;
}

double loud_share(const ClipPrint& clip, Span span) {
  return static_cast<double>(count_loud(landmarks_in(clip, span))) /
         static_cast<double>(std::max<std::size_t>(count_loud(clip.landmarks), 1));
}

}  // namespace

class ClipQuery {
 public:
  ClipQuery(const ClipIndex& index, const ClipPrint& query)
      : index_(index), limits_(index.limits_), query_(query) {}

  /// Candidates among the clips below `end_rank`, with `number` as their `a`.
  std::vector<Match> candidates(std::size_t end_rank, std::size_t number) {
    if (query_.levels.empty() || end_rank == 0) return {};
    match_landmarks(end_rank);
    match_attacks(end_rank);
    std::vector<Match> matches;
    for (auto& [rank, match] : matches_) {
      match.a = number;
      match.b = index_.clips_[rank].number;
      matches.push_back(std::move(match));
    }
    std::ranges::stable_sort(matches, std::greater{}, &Match::similarity);
    return matches;
  }

 private:
  using Hits = ClipIndex::Hits;

  /// A clip that holds a stretch of the query, and the warp from the query to it.
  struct Holder {
    ClipPrint clip;
    Warp warp;
  };

  /// Puts first the clips whose hits support each other most.
  static std::vector<Hits> best_supported(std::vector<Hits> clips) {
    std::vector<std::pair<std::ptrdiff_t, std::size_t>> order;
    for (std::size_t i = 0; i < clips.size(); ++i) {
      const std::vector<int> supports = hit_supports(clips[i].pairs);
      const std::ptrdiff_t total = std::accumulate(supports.begin(), supports.end(), std::ptrdiff_t{0});
      order.emplace_back(-total, i);
    }
    std::ranges::sort(order);
    std::vector<Hits> sorted;
    sorted.reserve(order.size());
    for (const auto& [total, i] : order) sorted.push_back(std::move(clips[i]));
    return sorted;
  }

  void match_landmarks(std::size_t end_rank) {
    double failures = 0;
    for (Hits& hits : best_supported(index_.landmark_hits(query_.landmarks, end_rank, kHitsPerKey))) {
      check_cancelled();
      std::erase_if(hits.pairs, [&](const LandmarkPair& hit) { return is_spoken_for(second_of(*hit.a)); });
      if (hits.pairs.empty()) continue;
      if (std::optional<Match> match = best_candidate(hits)) {
        matches_.emplace(hits.rank, std::move(*match));
      } else if (++failures > kFailuresAllowed + query_.seconds / kSecondsPerFailure) {
        return;
      }
    }
  }

  /// Whether a moment of the query lies in a jingle, or has enough matches.
  bool is_spoken_for(double second) const {
    std::size_t count = 0;
    for (const auto& [rank, match] : matches_)
      count += static_cast<std::size_t>(holds(match.overlap, second));
    return count >= kMatchesPerMoment ||
           std::ranges::any_of(jingles_, [&](Span jingle) { return holds(jingle, second); });
  }

  std::optional<Match> best_candidate(const Hits& hits) {
    const ClipPrint clip = index_.print(hits.rank);
    for (const LandmarkAlignment& alignment : align_landmarks(query_, clip, hits.pairs, limits_)) {
      std::optional<Match> match = landmark_candidate(query_, clip, alignment, limits_);
      if (!match || rests_on_jingle(clip, alignment)) continue;
      if (match->cause == RuleId::repeat_overlap) add_more_stretches(*match, clip, hits.pairs);
      return match;
    }
    return std::nullopt;
  }

  /// An edit has several stretches of its source. Each that is found leaves two parts of the query to search.
  void add_more_stretches(Match& match, const ClipPrint& clip, std::span<const LandmarkPair> hits) const {
    const auto second_in_query = [](const LandmarkPair& hit) { return second_of(*hit.a); };
    std::vector<Span> parts{{0, match.overlap.start}, {match.overlap.end, query_.seconds}};
    for (std::size_t i = 0; i < parts.size() && match.more_stretches.size() < kMostStretches; ++i) {
      const Span span = parts[i];
      if (length_of(span) < limits_.stretch_seconds) continue;
      const ClipPrint part = part_of_query(span);
      const std::span<const LandmarkPair> within(
          std::ranges::upper_bound(hits, span.start, {}, second_in_query),
          std::ranges::lower_bound(hits, span.end, {}, second_in_query));
      for (const LandmarkAlignment& alignment : align_landmarks(part, clip, within, limits_)) {
        if (!add_stretch(match, part, clip, alignment, limits_)) continue;
        parts.push_back({span.start, alignment.stretch.start});
        parts.push_back({alignment.stretch.end, span.end});
        break;
      }
    }
  }

  ClipPrint part_of_query(Span span) const {
    return {query_.seconds, landmarks_in(query_, span), query_.levels, query_.attack};
  }

  bool rests_on_jingle(const ClipPrint& clip, const LandmarkAlignment& alignment) {
    const Span stretch = alignment.stretch;
    // Two crops of one recording agree for all the time that they have in common.
    const double share = covers(stretch, common_time(query_, clip, alignment.warp)) ? limits_.crop_share
                                                                                    : limits_.jingle_share;
    const auto is_most_of = [&](double loud, const ClipPrint& whole) {
      return loud > share * static_cast<double>(count_loud(whole.landmarks));
    };
    if (length_of(stretch) > limits_.jingle_seconds ||
        (is_most_of(alignment.loud_a, query_) && is_most_of(alignment.loud_b, clip)))
      return false;
    const auto covers_it = [&](Span known) { return covers(known, stretch); };
    if (std::ranges::any_of(jingles_, covers_it)) return true;
    const auto is_it = [&](Span known) { return covers(known, stretch) && covers(stretch, known); };
    if (std::ranges::any_of(rare_stretches_, is_it)) return false;
    const bool jingle = is_jingle(stretch);
    (jingle ? jingles_ : rare_stretches_).push_back(stretch);
    return jingle;
  }

  /// Whether many clips hold this stretch of the query, each amid other sound. Copies and crops of one
  /// recording also agree around it, and count once.
  bool is_jingle(Span stretch) const {
    std::vector<Hits> clips = best_supported(
        index_.landmark_hits(landmarks_in(query_, stretch), index_.clips_.size(), kJingleHitsPerKey));
    if (std::ssize(clips) + 1 < limits_.jingle_clips) return false;
    clips.resize(std::min(clips.size(), kJingleHoldersTried));
    std::ranges::sort(clips, {}, &Hits::rank);
    std::vector<Holder> settings;
    const auto count = [&](const Holder& holder) {
      const auto is_same = [&](const Holder& other) { return agree_around(holder, other, stretch); };
      if (loud_share(holder.clip, holder.warp.at(stretch)) <= limits_.jingle_share &&
          std::ranges::none_of(settings, is_same))
        settings.push_back(holder);
      return std::ssize(settings) >= limits_.jingle_clips;
    };
    count({query_, {}});
    const ClipPrint part = part_of_query(stretch);
    return std::ranges::any_of(clips, [&](const Hits& hits) {
      const ClipPrint clip = index_.print(hits.rank);
      const std::vector<LandmarkAlignment> alignments = align_landmarks(part, clip, hits.pairs, limits_);
      return !alignments.empty() && covers(alignments[0].stretch, stretch) &&
             count({clip, alignments[0].warp});
    });
  }

  bool agree_around(const Holder& first, const Holder& second, Span stretch) const {
    const Span in_first = first.warp.at(stretch);
    const std::optional<LandmarkAlignment> alignment =
        grow_alignment(first.clip, second.clip, first.warp.inverse().then(second.warp),
                       (in_first.start + in_first.end) / 2, limits_);
    return alignment && !covers(in_first, alignment->stretch) && covers(alignment->stretch, in_first);
  }

  /// A pair can get a second candidate here, in case its spectrograms prove nothing.
  void match_attacks(std::size_t end_rank) {
    std::vector<std::pair<std::size_t, Match>> found;
    const std::vector<std::size_t> ranks = index_.attack_hits(query_.attack, end_rank);
    // In a large index each of these misses the processor's cache. In a loop of their own, the waits overlap.
    std::vector<ClipPrint> prints;
    prints.reserve(ranks.size());
    for (const std::size_t rank : ranks) prints.push_back(index_.print(rank));
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      const auto known = matches_.find(ranks[i]);
      if (known != matches_.end() && known->second.doubt == Doubt::waveforms) continue;
      if (std::optional<Match> match = attack_candidate(query_, prints[i], ranks.size() - 1, limits_))
        found.emplace_back(ranks[i], std::move(*match));
    }
    std::ranges::stable_sort(found, std::greater{}, [](const auto& one) { return one.second.similarity; });
    found.resize(std::min(found.size(), kMatchesPerMoment));
    matches_.insert(found.begin(), found.end());
  }

  const ClipIndex& index_;
  const MatchLimits& limits_;
  ClipPrint query_;
  std::multimap<std::size_t, Match> matches_;  ///< by rank
  std::vector<Span> jingles_;
  std::vector<Span> rare_stretches_;  ///< those known to be no jingle
};

std::vector<Match> ClipIndex::find(const Fingerprint& query) const {
  return ClipQuery(*this, query).candidates(clips_.size(), size());
}

std::vector<Match> ClipIndex::find_before(std::size_t clip) const {
  const std::size_t rank = ranks_[clip];
  return rank < clips_.size() ? ClipQuery(*this, print(rank)).candidates(rank, clip) : std::vector<Match>();
}

}  // namespace oddnote::detect
