// Several raters, after Dawid and Skene (1979): each has a confusion matrix, shrunk toward the pooled one.
// The classifiers learn from the consensus, and their out-of-sample probabilities are its prior in turn.
#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "core/random.hpp"
#include "detect/labels/flagging.hpp"
#include "linalg/layout.hpp"

namespace oddnote::detect {
namespace labels {
namespace {

constexpr int kTrainings = 4;

// Numbers the distinct triples that it is given, from 0.
class Cells {
 public:
  std::size_t operator()(std::size_t a, std::size_t b, std::size_t c) {
    return numbers_.try_emplace(Random::mix(Random::mix(Random::mix(a + 1) + b) + c), numbers_.size())
        .first->second;
  }
  std::size_t size() const { return numbers_.size(); }

 private:
  std::unordered_map<std::uint64_t, std::size_t> numbers_;
};

// The votes on the examples, each with the tallies that it adds to under each slot.
class VoteModel {
 public:
  VoteModel(const Ranking& ranking, std::span<const std::vector<RaterVote>> votes_of_item,
            const LabelParameters& parameters)
      : ranking_(ranking), parameters_(parameters) {
    const Examples& examples = ranking.examples;
    const std::size_t any = -1;
    for (std::size_t e = 0; e < examples.size(); ++e) {
      for (const RaterVote& vote : votes_of_item[examples.item[e]]) {
        for (std::size_t slot = 0; slot < ranking.candidates.width; ++slot) {
          const std::size_t truth = examples.given_label[ranking.candidates.label(e, slot)];
          terms_.push_back({e * ranking.candidates.width + slot, truth == vote.label,
                            cells_(vote.rater, truth, vote.label), cells_(vote.rater, truth, any),
                            cells_(any, truth, vote.label), cells_(any, truth, any)});
        }
      }
    }
  }

  // Each vote is weighed by the other votes.
  Matrix operator()(const NoiseFit& fit, std::span<const float> /*weights*/) const {
    Matrix chances(ranking_.examples.size(), ranking_.candidates.width);
    const auto share = [&](const Term& term) { return fit.posterior.values[term.slot]; };
    std::vector<double> tallies(cells_.size());
    double right = 1;
    double all = 2;
    for (const Term& term : terms_) {
      for (const std::size_t cell : {term.said, term.met, term.all_said, term.all_met})
        tallies[cell] += share(term);
      right += term.right ? share(term) : 0;
      all += share(term);
    }
    const double labels = ranking_.examples.label_count();
    for (const Term& term : terms_) {
      const auto shrunk = [&](std::size_t part, std::size_t whole, double prior, double strength) {
        return (std::max(tallies[part] - share(term), 0.0) + strength * prior) /
               (tallies[whole] - share(term) + strength);
      };
      const double even = term.right ? right / all : (1 - right / all) / (labels - 1);
      const double pooled = shrunk(term.all_said, term.all_met, even, labels);
      chances.values[term.slot] += std::log(shrunk(term.said, term.met, pooled, parameters_.rater_strength));
    }
    for (std::size_t e = 0; e < chances.rows; ++e) {
      const float most = std::ranges::max(chances.row(e));
      for (float& value : chances.row(e)) value = std::exp(value - most) + kLeastChance * kLeastChance;
    }
    return chances;
  }

 private:
  struct Term {
    std::size_t slot;  ///< among those of all examples
    bool right;
    std::size_t said, met;  ///< cells: how often the rater said this of such items, and met one
    std::size_t all_said, all_met;
  };

  const Ranking& ranking_;
  const LabelParameters& parameters_;
  Cells cells_;
  std::vector<Term> terms_;
};

std::vector<std::vector<RaterVote>> votes_by_item(const LabelledRows& rows, std::span<const RaterVote> votes,
                                                  std::size_t unnamed) {
  std::vector<std::vector<RaterVote>> of_item(rows.features.rows);
  for (const RaterVote& vote : votes) of_item[vote.item].push_back(vote);
  for (const Claim& claim : rows.claims) {
    std::vector<RaterVote>& own = of_item[claim.item];
    if (own.empty() || own[0].rater == unnamed) own.push_back({claim.item, claim.label, unnamed});
  }
  return of_item;
}

// The examples' number for one of the caller's labels.
std::optional<std::size_t> judged_label(const Examples& examples, std::size_t given) {
  const auto found = std::ranges::lower_bound(examples.given_label, given);
  if (found == examples.given_label.end() || *found != given) return std::nullopt;
  return found - examples.given_label.begin();
}

// Of a claim on the item of example `e`, or of a vote.
Judgement judge_vote(const Ranking& ranking, const NoiseFit& fit, std::size_t e, std::size_t label) {
  Judgement judgement{.score = 1, .fits_other = true, .typicality = std::log(kLeastChance)};
  std::size_t own = 0;
  for (std::size_t slot = 0; slot < fit.posterior.columns; ++slot) {
    if (slot > 0 && !ranking.candidates.is_rival(e, slot)) continue;
    const std::size_t other = ranking.examples.given_label[ranking.candidates.label(e, slot)];
    if (other != label) judgement.suggestions.push_back({other, fit.posterior(e, slot)});
    if (other != label) continue;
    own = slot;
    judgement.score = std::max(0.0, 1.0 - fit.posterior(e, slot));
    judgement.typicality = std::log(fit.posterior(e, slot) * fit.predicted(e, slot) + kLeastChance);
  }
  std::ranges::stable_sort(judgement.suggestions, std::greater(), &LabelShare::probability);
  judgement.suggestions.resize(std::min(judgement.suggestions.size(), kListed));
  if (own > 0) add_neighbours(ranking, e, own, judgement);
  return judgement;
}

void deliver_votes(const LabelledRows& rows, std::span<const RaterVote> votes, const Ranking& ranking,
                   const NoiseFit& fit, const JudgeOptions& options, Judgements& result) {
  const Examples& examples = ranking.examples;
  std::vector<std::optional<std::size_t>> example_of(rows.features.rows);
  for (std::size_t e = 0; e < examples.size(); ++e) example_of[examples.item[e]] = e;
  const auto judge = [&](std::size_t item, std::size_t label, Judgement& judgement) {
    const bool judged = example_of[item] && judged_label(examples, label);
    if (judged) judgement = judge_vote(ranking, fit, *example_of[item], label);
    return judged;
  };
  for (std::size_t c = 0; c < rows.rejected.size(); ++c)
    judge(rows.rejected[c].item, rows.rejected[c].label, result.rejected[c]);
  for (std::size_t c = 0; c < rows.claims.size(); ++c) {
    const Claim& claim = rows.claims[c];
    Judgement& judgement = result.claims[c];
    if (!judge(claim.item, claim.label, judgement)) continue;
    const std::size_t e = *example_of[claim.item];
    if (examples.confirmed(e) && !claim.confirmed) {
      judgement.score = 1;
      judgement.suggestions = {{examples.given_label[examples.label[e]], 1}};
    }
    flag(judgement, claim.confirmed, options.threshold);
    spare_consensus(judgement, options.threshold);
  }
  std::vector<double> counted(result.raters.size(), 2);  // Laplace's rule of succession
  for (const RaterVote& vote : votes) {
    ++result.raters[vote.rater].votes;
    if (Judgement judgement; judge(vote.item, vote.label, judgement)) {
      const std::size_t e = *example_of[vote.item];
      const bool agrees = examples.given_label[examples.label[e]] == vote.label;
      result.raters[vote.rater].accuracy += examples.confirmed(e) ? (agrees ? 1 : 0) : 1 - *judgement.score;
      ++counted[vote.rater];
    }
  }
  for (std::size_t r = 0; r < counted.size(); ++r)
    result.raters[r].accuracy = (result.raters[r].accuracy + 1) / counted[r];
  add_confusion(ranking, fit.predicted, result);
  result.accuracy = ranking.accuracy;
}

}  // namespace
}  // namespace labels

std::vector<Claim> majority_claims(const LabelledRows& rows, std::span<const RaterVote> all) {
  std::map<std::size_t, Claim> claims;
  for (const std::vector<RaterVote>& votes : labels::votes_by_item(rows, all, -1)) {
    if (votes.empty()) continue;
    std::map<std::size_t, std::size_t> counts;
    for (const RaterVote& vote : votes) ++counts[vote.label];
    const RaterVote winner = std::ranges::max(votes, {}, [&](const RaterVote& vote) {
      return std::pair(counts[vote.label], Random(vote.item, vote.label).next());
    });
    claims[winner.item] = {winner.item, winner.label};
  }
  for (const Claim& claim : rows.claims) {
    if (claim.confirmed) claims[claim.item] = claim;
  }
  std::vector<Claim> listed;
  listed.reserve(claims.size());
  for (const auto& [item, claim] : claims) listed.push_back(claim);
  return listed;
}

Judgements judge_votes(const LabelledRows& rows, std::span<const RaterVote> votes,
                       const JudgeOptions& options) {
  using namespace labels;
  const Normaliser normalise(rows.features, options.seed);
  Judgements result = unjudged(rows, why_unjudged(rows.features, normalise));
  if (normalise.width() == 0 || votes.empty()) return result;
  const std::size_t raters = std::ranges::max(votes, {}, &RaterVote::rater).rater + 1;
  const auto votes_of_item = votes_by_item(rows, votes, raters);
  std::vector<Claim> consensus = majority_claims(rows, votes);
  std::vector<float> confidence(consensus.size(), 1);
  // The classifiers learn from their own consensus, so a bias toward one label would feed on itself.
  LabelParameters unbiased = rows.parameters;
  unbiased.bias_precision = 1 / kLeastChance;
  for (int training = 0;; ++training) {  // the first consensus is of the votes alone
    const LabelledRows agreed{rows.features,  consensus, rows.label_count, rows.cohorts,
                              rows.groupings, {},        rows.test_items,  rows.parameters};
    Ranking ranking{make_examples(agreed)};
    Examples& examples = ranking.examples;
    if (examples.label_count() < 2) return judge_labels(rows, options);
    examples.voted.resize(rows.features.rows);
    for (const RaterVote& vote : votes) {
      if (const auto label = judged_label(examples, vote.label)) examples.voted[vote.item].push_back(*label);
    }
    if (training == kTrainings) screen(agreed, normalise, options.seed, ranking);  // it measures the accuracy
    std::vector<float> trust;  // only a clear consensus teaches much
    for (const std::size_t c : examples.claim)
      trust.push_back(std::max<float>(kLeastTrust, confidence[c] * confidence[c]));
    Pass pass(normalise(rows.features), examples, std::move(trust), options.seed);
    ranking.candidates = pass.candidates;
    if (training == kTrainings) result.map = lay_out_in_plane(pass.view.points, options.seed);
    if (training > 0) {
      classify(pass, options.seed, ranking);
      pass.turn_plain(normalise, rows.features);
      classify_plainly(pass, ranking);
    }
    const VoteModel model(ranking, votes_of_item, rows.parameters);
    const NoiseFit fit =
        fit_by_em(examples, ranking.candidates, ranking.classifiers, unbiased, std::cref(model));
    if (training == kTrainings) {
      result.raters.resize(raters);
      deliver_votes(rows, votes, ranking, fit, options, result);
      return result;
    }
    for (std::size_t e = 0; e < examples.size(); ++e) {
      if (examples.confirmed(e)) continue;
      const std::size_t best = ranking.candidates.likeliest(fit.posterior, e);
      consensus[examples.claim[e]].label = examples.given_label[ranking.candidates.label(e, best)];
      confidence[examples.claim[e]] = fit.posterior(e, best);
    }
  }
}

}  // namespace oddnote::detect
