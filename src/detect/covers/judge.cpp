#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "detect/covers/covers.hpp"
#include "detect/covers/posterior.hpp"

namespace oddnote::detect {
namespace {

constexpr double kCoverFlaggedFrom = 0.4;
constexpr std::size_t kCoverSuggestions = 3;
constexpr double kLeastSuggested = 0.05;  // probability
constexpr std::size_t kCoverNeighbours = 3;

// Under genres, say, hardly any recording matches a mate, and it would be no use to flag them all.
bool labels_name_songs(std::span<const CoverEvidence> evidence) {
  constexpr std::ptrdiff_t kFewestToTell = 8;
  constexpr std::ptrdiff_t kMatchingOneIn = 4;
  constexpr double kMatchingAffinity = 3.5;
  const auto judged =
      std::ranges::count_if(evidence, [](const CoverEvidence& one) { return !one.mates.empty(); });
  const auto matching = std::ranges::count_if(
      evidence, [](const CoverEvidence& one) { return one.affinity >= kMatchingAffinity; });
  return judged < kFewestToTell || matching * kMatchingOneIn >= judged;
}

std::vector<Neighbour> nearest_recordings(const LabelledCovers& data, const CoverEvidence& evidence) {
  std::vector<ClaimLink> links = evidence.others;
  links.insert(links.end(), evidence.mates.begin(), evidence.mates.end());
  std::ranges::stable_sort(links, std::greater(), &ClaimLink::closeness);
  std::vector<Neighbour> nearest;
  for (const ClaimLink& link : links) {
    const std::size_t item = data.claims[link.claim].item;
    if (nearest.size() < kCoverNeighbours && std::ranges::count(nearest, item, &Neighbour::item) == 0)
      nearest.push_back({item, cover_similarity(link.closeness)});
  }
  return nearest;
}

Judgement judge_cover(const LabelledCovers& data, const Claim& claim, const CoverEvidence& evidence,
                      const CoverPosterior& posterior, double threshold) {
  Judgement judgement;
  if (!data.search.comparable(data.recordings[claim.item])) {
    judgement.unjudged = fmt::format("it has less than {} s of changing pitch", CoverSearch::kFewestSeconds);
  } else if (evidence.mates.empty()) {
    judgement.unjudged = "its label has no other recording to compare it with";
  }
  if (!judgement.unjudged.empty()) return judgement;
  judgement.score = posterior.mislabel + posterior.outlier;
  judgement.flagged = !claim.confirmed && *judgement.score >= threshold;
  for (const LabelShare& rival : posterior.rivals) {
    if (judgement.suggestions.size() < kCoverSuggestions && rival.probability >= kLeastSuggested)
      judgement.suggestions.push_back(rival);
  }
  judgement.fits_other =
      !judgement.suggestions.empty() && judgement.suggestions[0].probability > *judgement.score / 2;
  for (const ClaimLink& mate : evidence.mates)
    judgement.typicality += mate.closeness / static_cast<double>(evidence.mates.size());
  if (judgement.flagged) judgement.neighbours = nearest_recordings(data, evidence);
  return judgement;
}

void set_key_shifts(const LabelledCovers& data, std::span<const std::size_t> claims,
                    std::span<Judgement> judgements) {
  if (claims.empty()) return;
  const auto recording = [&](std::size_t claim) { return data.recordings[data.claims[claim].item]; };
  const std::size_t model =
      recording(std::ranges::max(claims, {}, [&](std::size_t c) { return judgements[c].typicality; }));
  for (const std::size_t c : claims) {
    if (recording(c) == model) continue;
    const CoverPair pair = data.search.compare(recording(c), model);
    judgements[c].key_shift =
        nearest_shift(pair.b == model ? pair.alignment.semitones : -pair.alignment.semitones);
  }
}

}  // namespace

Judgements judge_covers(const LabelledCovers& data, const JudgeOptions& options) {
  const SongMembers members = song_members(data);
  const std::vector<CoverEvidence> evidence = gather_cover_evidence(data, members);
  if (!labels_name_songs(evidence))
    return {std::vector(data.claims.size(),
                        Judgement{.unjudged = "the recordings of a label are not versions of one song"})};
  const std::vector<CoverPosterior> posteriors = cover_posteriors(data, members, evidence);
  Judgements result;
  for (std::size_t c = 0; c < data.claims.size(); ++c) {
    result.claims.push_back(judge_cover(data, data.claims[c], evidence[c], posteriors[c],
                                        options.threshold.value_or(kCoverFlaggedFrom)));
  }
  parallel_for(members.size(),
               [&](std::size_t label) { set_key_shifts(data, members[label], result.claims); });
  return result;
}

}  // namespace oddnote::detect
