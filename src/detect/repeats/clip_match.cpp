#include "detect/repeats/clip_match.hpp"

#include <algorithm>

namespace oddnote::detect {
namespace {

constexpr int kSoundingRange =
    40;  // decibels under the peak; leading and trailing words below it are padding
// A clip is covered if no more than this share of its sound is missing, within these bounds in seconds.
constexpr double kMissingShare = 0.05;
constexpr double kLeastMissing = 0.15;
constexpr double kMostMissing = 2;
// Less than this may be a jingle that ends one clip and opens another.
constexpr double kLeastOverlapSeconds = 3;
constexpr double kLeastOverlapShare = 1.0 / 3;

Span sounding_span(const Fingerprint& clip) {
  const auto sounds = [floor = std::ranges::max(clip.levels) - kSoundingRange](int level) {
    return level > floor;
  };
  const auto first = std::ranges::find_if(clip.levels, sounds) - clip.levels.begin();
  const auto end = clip.levels.rend() - std::find_if(clip.levels.rbegin(), clip.levels.rend(), sounds);
  return {static_cast<double>(first) * Fingerprint::kStep,
          std::min(clip.seconds, static_cast<double>(end) * Fingerprint::kStep)};
}

bool is_covered(const Fingerprint& clip, Span overlap) {
  const Span sound = sounding_span(clip);
  const double missing = std::max(0.0, overlap.start - sound.start) + std::max(0.0, sound.end - overlap.end);
  return missing <= std::clamp(kMissingShare * (sound.end - sound.start), kLeastMissing, kMostMissing);
}

Match aligned_match(std::span<const Fingerprint* const> clips, std::size_t a, std::size_t b,
                    const ClipAlignment& alignment) {
  const Span overlap{std::max(0.0, -alignment.offset / alignment.speed),
                     std::min(clips[a]->seconds, (clips[b]->seconds - alignment.offset) / alignment.speed)};
  return {a, b, repeat_cause::kAltered, alignment.similarity, alignment.offset, overlap, alignment.speed};
}

/// Names the cause by how much of each clip the match covers; nothing if that is too little of both.
std::optional<Match> by_coverage(std::span<const Fingerprint* const> clips, Match match) {
  const Fingerprint& a = *clips[match.a];
  const Fingerprint& b = *clips[match.b];
  const bool a_covered = is_covered(a, match.overlap);
  const bool b_covered = is_covered(b, reversed(match).overlap);
  if (a_covered && b_covered) return match;
  if (a_covered || b_covered) {
    match.cause = repeat_cause::kExcerpt;
    return a_covered ? match : reversed(match);
  }
  const double least = std::max(kLeastOverlapSeconds, kLeastOverlapShare * std::min(a.seconds, b.seconds));
  if (match.overlap.end - match.overlap.start < least) return std::nullopt;
  match.cause = repeat_cause::kOverlap;
  return match;
}

}  // namespace

std::optional<Match> match_clips(std::span<const Fingerprint* const> clips, std::size_t a, std::size_t b,
                                 std::span<const WordSeed> seeds) {
  // Music that loops also aligns a few bars off, over less time and less well.
  std::optional<Match> best;
  double most_agreement = 0;
  for (const WordSeed seed : seeds) {
    const std::optional<ClipAlignment> alignment = align_words(*clips[a], *clips[b], seed);
    if (!alignment) continue;
    const Match match = aligned_match(clips, a, b, *alignment);
    const double agreement = match.similarity * (match.overlap.end - match.overlap.start);
    if (agreement <= most_agreement) continue;
    most_agreement = agreement;
    best = by_coverage(clips, match);
    if (best && best->cause == repeat_cause::kAltered) break;
  }
  if (best) return best;
  const std::optional<ClipAlignment> alignment = align_attacks(*clips[a], *clips[b]);
  if (!alignment) return std::nullopt;
  return by_coverage(clips, aligned_match(clips, a, b, *alignment));
}

}  // namespace oddnote::detect
