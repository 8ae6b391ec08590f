#include "detect/labels/batches.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/parallel.hpp"
#include "linalg/ward.hpp"
#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr std::size_t kSmallestNamedBatch = 2;
constexpr std::size_t kSmallestFoundBatch = 4;
constexpr double kLargestFoundShare = 0.35;  // of its label
constexpr std::size_t kFewestColumns = 8;    // in fewer, a cluster is just a region, as where labels overlap
constexpr std::size_t kBatchSample = 16;     // members that stand for a batch
constexpr std::size_t kBatchRivals = 2;
constexpr double kFaintestBatch = 0.1;

// The log-odds that a batch is misfiled. Margins are in deviations of single examples' margins.
// Fitted by scripts/fit/labels.py.
constexpr double kClearestSeparation = 1.2;
constexpr double kCentreShare = 2.5;  // a margin past this many times the centres' comes from an item's batch
constexpr double kSeparationSlope = 4.3;
constexpr double kNamedBias = -5.9;
constexpr double kNamedSlope = 2.3;
constexpr double kNamedSizeSlope = 7.8;
constexpr double kMemberCorrelation = 0.4;
constexpr double kFoundBias = -2.5;
constexpr double kFoundSlope = 4.0;
constexpr double kLeastDeviation =
    0.35;  // where all margins are slight, honest clusters stray by more of them
// Clustering also gathers honest items that each happen to lie near the rival. Unlike the members of a batch,
// those do not vouch for each other.
constexpr double kUnvouchedSlope = 5.0;
// And it gathers single errors, with their honest neighbours. By the share of those, up to a limit.
constexpr double kScatteredSlope = 85.0;
constexpr double kMostScattered = 0.05;
// A variety of a label is far from the rival too. In the log of the squared distance to the rival's centre,
// beyond that of its own members.
constexpr double kRivalLeeway = 0.35;
constexpr double kRivalSlope = 5.0;
constexpr double kVerdictLogOdds = 2.0;

// At most `count` of `values`, evenly spread.
Indices thinned(std::span<const std::size_t> values, std::size_t count) {
  Indices some(std::min(count, values.size()));
  for (std::size_t k = 0; k < some.size(); ++k) some[k] = values[k * values.size() / some.size()];
  return some;
}

// Examples that the classifiers must not learn from.
struct HeldOut {
  HeldOut(const TrainingSet& training, const Centres& all, Indices some)
      : examples(std::move(some)), centres(training, all, examples) {
    std::ranges::sort(examples);
  }

  Indices examples;
  HeldOutCentres centres;
};

class BatchTest {
 public:
  BatchTest(const TrainingSet& training, const Centres& centres, const Matrix& by_centre,
            const Neighbourhood& neighbourhood, std::span<const Signal> signals)
      : training_(training),
        examples_(training.examples),
        centres_(centres),
        signals_(signals),
        by_neighbours_(neighbourhood.fit),
        neighbours_(training, neighbourhood.scales) {
    std::vector<double> margins;
    std::vector<double> centre_margins;
    for (const Indices& members : examples_.members) {
      std::vector<double> fits;
      for (const std::size_t e : members) {
        fits.push_back(by_centre(e, 0));
        const auto both = [&](std::size_t slot) { return by_centre(e, slot) + by_neighbours_(e, slot); };
        std::size_t best = 0;
        for (std::size_t slot = 1; slot < by_centre.columns; ++slot) {
          if (training.candidates.is_rival(e, slot) && (best == 0 || both(slot) > both(best))) best = slot;
        }
        if (best == 0) continue;
        margins.push_back(both(0) - both(best));
        centre_margins.push_back(by_centre(e, 0) - by_centre(e, best));
      }
      usual_fits_.push_back(stats::median(fits));
    }
    for (const float trust : training.trust) scattered_ += (1.0 - trust) / examples_.size();
    scattered_ = std::min(scattered_, kMostScattered);
    if (margins.empty()) return;
    const double usual = stats::median(margins);
    const double unvouched = std::min(usual, kCentreShare * stats::median(centre_margins));
    deviation_ = std::max({stats::deviation(margins), unvouched / kClearestSeparation, 1e-6});
    separation_ = std::min(usual / deviation_, kClearestSeparation);
  }

  // The batches among `group`, which is in order of label.
  std::vector<Batch> named(Indices group, std::size_t grouping) const {
    std::vector<Indices> parts = split_by(group, examples_.label);
    // Too little would be left of a label that is mostly this group.
    std::erase_if(parts, [&](const Indices& part) {
      return 2 * part.size() > examples_.members[examples_.label[part[0]]].size();
    });
    group.clear();
    for (const Indices& part : parts) group.insert(group.end(), part.begin(), part.end());
    const HeldOut out(training_, centres_, std::move(group));
    std::vector<Batch> batches;
    for (const Indices& part : parts) {
      if (auto batch = test(part, out, grouping)) batches.push_back(std::move(*batch));
    }
    return batches;
  }

  std::vector<Batch> found(std::size_t label) const {
    const Indices& members = examples_.members[label];
    const auto largest = static_cast<std::size_t>(kLargestFoundShare * members.size());
    if (largest < kSmallestFoundBatch || training_.points.columns < kFewestColumns) return {};
    const Dendrogram tree = ward_clusters(gather(training_.points, examples_.items_of(members)), largest);
    std::vector<Batch> batches;
    for (const Dendrogram::Node node : tree.nodes) {
      if (node.size < kSmallestFoundBatch) continue;
      const HeldOut out(training_, centres_, picked(members, tree.points_of(node)));
      if (auto batch = test(out.examples, out, std::nullopt)) batches.push_back(std::move(*batch));
    }
    return batches;
  }

  // Counts the members that agree. The others are dropped from a cluster, which nothing else holds together.
  void confirm_members(Batch& batch) const {
    const HeldOut out(training_, centres_, batch.examples);
    const std::vector<double> margins = member_margins(batch.examples, batch.rival, out);
    Indices agreeing;
    for (std::size_t k = 0; k < margins.size(); ++k) {
      if (margins[k] > 0) agreeing.push_back(batch.examples[k]);
    }
    batch.agreeing = agreeing.size();
    if (!batch.grouping) batch.examples = std::move(agreeing);
  }

 private:
  double centre_fit_of(const Indices& some, std::size_t label, const HeldOut& out) const {
    double sum = 0;
    for (const std::size_t e : some) sum += out.centres.fit(e, label);
    return sum / some.size();
  }

  // Labels that are rivals to most of `sample` and whose centres are nearer than its own, the nearest first.
  Indices nearer_rivals(const Indices& sample, const HeldOut& out) const {
    std::map<std::size_t, std::size_t> votes;
    for (const std::size_t e : sample) {
      for (std::size_t slot = 1; slot < training_.candidates.width; ++slot) {
        if (training_.candidates.is_rival(e, slot)) ++votes[training_.candidates.label(e, slot)];
      }
    }
    const double own = centre_fit_of(sample, examples_.label[sample[0]], out);
    std::multimap<double, std::size_t, std::greater<>> nearer;
    for (const auto& [label, count] : votes) {
      if (2 * count <= sample.size() || signals_[label] != Signal::clear) continue;
      if (const double fit = centre_fit_of(sample, label, out); fit > own) nearer.emplace(fit, label);
    }
    Indices rivals;
    for (const auto& [fit, label] : nearer) rivals.push_back(label);
    rivals.resize(std::min(rivals.size(), kBatchRivals));
    return rivals;
  }

  // How much better each of `some` fits `rival` than its own label.
  std::vector<double> member_margins(const Indices& some, std::size_t rival, const HeldOut& out) const {
    const std::size_t label = examples_.label[some[0]];
    const std::vector<float> own = neighbours_.fit(some, label, out.examples);
    const std::vector<float> other = neighbours_.fit(some, rival, out.examples);
    std::vector<double> margins(some.size());
    for (std::size_t k = 0; k < some.size(); ++k) {
      const float by_centre = out.centres.fit(some[k], rival) - out.centres.fit(some[k], label);
      margins[k] = (by_centre + other[k] - own[k]) / deviation_;
    }
    return margins;
  }

  // The neighbours' margin for `rival` when the members may vouch for each other.
  double vouched_margin(const Indices& sample, std::size_t rival) const {
    std::vector<double> margins;
    for (const std::size_t e : sample) {
      if (const auto slot = training_.candidates.slot_of(e, rival))
        margins.push_back(by_neighbours_(e, *slot) - by_neighbours_(e, 0));
    }
    return stats::mean(margins) / deviation_;
  }

  double verdict_log_odds(const Indices& members) const {
    double sum = 0;
    for (const std::size_t e : members) {
      if (examples_.rejected(e)) sum += kVerdictLogOdds;
      if (examples_.confirmed(e)) sum -= kVerdictLogOdds;
    }
    return sum;
  }

  // `members` are ascending, and so in order of cohort.
  std::optional<Batch> test(const Indices& members, const HeldOut& out,
                            std::optional<std::size_t> grouping) const {
    if (signals_[examples_.label[members[0]]] != Signal::clear) return std::nullopt;
    double size = 1;  // copies count once
    for (std::size_t k = 1; k < members.size(); ++k)
      size += examples_.cohort[members[k]] != examples_.cohort[members[k - 1]] ? 1 : 0;
    if (size < (grouping ? kSmallestNamedBatch : kSmallestFoundBatch)) return std::nullopt;
    const Indices sample = thinned(members, kBatchSample);
    std::optional<Batch> best;
    for (const std::size_t rival : nearer_rivals(sample, out)) {
      const double margin = stats::mean(member_margins(sample, rival, out));
      if (margin <= 0) continue;
      const double shortfall = usual_fits_[rival] - centre_fit_of(sample, rival, out);
      double log_odds = kSeparationSlope * separation_ + verdict_log_odds(members) -
                        kRivalSlope * std::max(shortfall - kRivalLeeway, 0.0);
      if (grouping) {
        const double effective_size = size / (1 + (size - 1) * kMemberCorrelation);
        log_odds += kNamedBias + kNamedSlope * margin * effective_size - kNamedSizeSlope / size;
      } else {
        log_odds +=
            kFoundBias + kFoundSlope * std::log(margin * std::min(1.0, deviation_ / kLeastDeviation)) -
            kScatteredSlope * scattered_ - kUnvouchedSlope * std::max(vouched_margin(sample, rival), 0.0);
      }
      const double probability = stats::logistic(log_odds);
      if (probability > (best ? best->probability : kFaintestBatch))
        best = Batch{.examples = members, .rival = rival, .probability = probability, .grouping = grouping};
    }
    return best;
  }

  const TrainingSet& training_;
  const Examples& examples_;
  const Centres& centres_;
  std::span<const Signal> signals_;
  const Matrix& by_neighbours_;
  HeldOutNeighbours neighbours_;
  std::vector<double> usual_fits_;  ///< per label: of its members to its centre
  double scattered_ = 0;
  double deviation_ = 1;
  double separation_ = 0;  ///< the usual margin of an example over its best rival, in deviations
};

// Of likely batches that overlap, a named one is kept, and else the larger; of the others, the likelier.
std::vector<Batch> keep_disjoint(std::vector<Batch> batches, std::size_t example_count) {
  std::ranges::stable_sort(batches, std::greater(), [](const Batch& batch) {
    const bool likely = batch.probability > 0.5;
    return std::tuple(likely && batch.grouping, likely ? batch.examples.size() : 0, batch.probability);
  });
  std::vector<bool> taken(example_count);
  std::vector<Batch> kept;
  for (Batch& batch : batches) {
    if (std::ranges::any_of(batch.examples, [&](std::size_t e) { return taken[e]; })) continue;
    for (const std::size_t e : batch.examples) taken[e] = true;
    kept.push_back(std::move(batch));
  }
  return kept;
}

}  // namespace

std::vector<Batch> find_batches(const TrainingSet& training, const Centres& centres, const Matrix& by_centre,
                                const Neighbourhood& neighbourhood, std::span<const Signal> signals,
                                std::span<const Partition> groupings) {
  const Examples& examples = training.examples;
  if (examples.label_count() < 2) return {};
  const BatchTest test(training, centres, by_centre, neighbourhood, signals);
  std::vector<Batch> batches;
  const auto collect = [&](std::size_t count, const auto& search) {
    std::vector<std::vector<Batch>> lists(count);
    parallel_for(count, [&](std::size_t k) { lists[k] = search(k); });
    for (std::vector<Batch>& list : lists) std::ranges::move(list, std::back_inserter(batches));
  };
  for (std::size_t g = 0; g < groupings.size(); ++g) {
    const std::vector<Indices> groups = groups_of(examples, groupings[g]);
    collect(groups.size(), [&](std::size_t k) { return test.named(groups[k], g); });
  }
  collect(examples.label_count(), [&](std::size_t label) { return test.found(label); });
  batches = keep_disjoint(std::move(batches), examples.size());
  parallel_for(batches.size(), [&](std::size_t b) { test.confirm_members(batches[b]); });
  std::erase_if(batches, [](const Batch& batch) {
    return !batch.grouping && batch.examples.size() < kSmallestFoundBatch;
  });
  return batches;
}

}  // namespace oddnote::detect::labels
