#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "detect/labels/base_classifiers.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr std::size_t kNeighbourBudget = 192;  // members of a label that one search meets

// An empty list gets the typical distance of two points.
float mean_distance(std::span<const Near> list) {
  float sum = 0;
  std::size_t count = 0;
  for (; count < list.size() && list[count].found(); ++count) sum += list[count].distance;
  return count == 0 ? 1 : sum / count;
}

// Also fills in `nearest`, unless it is empty.
Matrix search_labels(const TrainingSet& training, std::span<const float> scales,
                     std::span<const std::size_t> asked, std::span<Near> nearest) {
  const Examples& examples = training.examples;
  const std::size_t width = training.candidates.width;
  std::vector<Indices> slots_of_label(examples.label_count());
  for (const std::size_t e :
       asked.empty() ? all_below(examples.size()) : Indices(asked.begin(), asked.end())) {
    for (std::size_t slot = 0; slot < width; ++slot)
      slots_of_label[training.candidates.label(e, slot)].push_back(e * width + slot);
  }
  Matrix fit(examples.size(), width);
  parallel_for(examples.label_count(), [&](std::size_t label) {
    const Indices references = references_of(training, label);
    std::vector<float> reference_scales;
    for (const std::size_t e : references) reference_scales.push_back(scales.empty() ? 1 : scales[e]);
    const Indices& slots = slots_of_label[label];
    Indices queries = slots;
    for (std::size_t& query : queries) query /= width;
    const NearestIndex index(gather(training.points, examples.items_of(references)), reference_scales);
    std::vector<Near> found = index.find(training.points, examples.items_of(queries),
                                         {kNeighbours, kNeighbourBudget, picked(training.cohort, queries),
                                          picked(training.cohort, references)});
    for (Near& near : found) near.index = static_cast<std::uint32_t>(references[near.index]);
    for (std::size_t q = 0; q < slots.size(); ++q) {
      const auto list = std::span(found).subspan(q * kNeighbours, kNeighbours);
      if (!nearest.empty()) std::ranges::copy(list, &nearest[slots[q] * kNeighbours]);
      fit.values[slots[q]] = closeness_to_neighbours(list);
    }
  });
  return fit;
}

}  // namespace

float closeness_to_neighbours(std::span<const Near> nearest) {
  return -std::log(kDistanceFloor + mean_distance(nearest));
}

Indices references_of(const TrainingSet& training, std::size_t label) {
  Indices references = training.examples.members[label];
  std::erase_if(references, [&](std::size_t e) { return 2 * training.trust[e] < 1; });
  if (references.size() < kNeighbours) references = training.examples.members[label];
  // A large cohort is thinned, so that a search never meets its own cohort alone.
  std::unordered_map<std::size_t, std::size_t> taken;
  std::erase_if(references,
                [&](std::size_t e) { return ++taken[training.cohort[e]] * kNeighbours > kNeighbourBudget; });
  return references;
}

std::vector<float> Neighbourhood::hub_scales() const {
  std::vector<float> scales(fit.rows);
  double sum = 0;
  for (std::size_t e = 0; e < fit.rows; ++e) {
    std::array<Near, kNeighbours + 1> under_any_label;
    for (std::size_t slot = 0; slot < fit.columns; ++slot) {
      for (const Near& near : of(e, slot)) keep_nearest(under_any_label, near);
    }
    sum += scales[e] = std::sqrt(kDistanceFloor + mean_distance(under_any_label));
  }
  for (float& scale : scales) scale = static_cast<float>(sum / fit.rows) / scale;
  return scales;
}

Neighbourhood find_neighbours(const TrainingSet& training, std::span<const float> scales) {
  std::vector<Near> nearest(training.candidates.labels.size() * kNeighbours);
  Matrix fit = search_labels(training, scales, {}, nearest);
  return {std::move(fit), std::move(nearest)};
}

Matrix neighbour_fit(const TrainingSet& training, std::span<const float> scales,
                     std::span<const std::size_t> asked) {
  return search_labels(training, scales, asked, {});
}

HeldOutNeighbours::HeldOutNeighbours(const TrainingSet& training, std::span<const float> scales)
    : training_(training), scales_(scales), labels_(training.examples.label_count()) {
  parallel_for(labels_.size(), [&](std::size_t label) {
    const Indices all = references_of(training, label);
    Indices some = picked(all, Random(label).sample(all.size(), kSample));
    PackedMatrix points(gather(training.points, training.examples.items_of(some)));
    labels_[label] = {std::move(some), std::move(points)};
  });
}

double HeldOutNeighbours::fit(const Indices& some, std::size_t label, const Indices& held_out) const {
  const References& references = labels_[label];
  Indices usable = all_below(references.examples.size());
  std::erase_if(usable,
                [&](std::size_t r) { return std::ranges::binary_search(held_out, references.examples[r]); });
  const Matrix distances =
      references.points.distances(gather(training_.points, training_.examples.items_of(some)));
  double sum = 0;
  for (std::size_t k = 0; k < some.size(); ++k) {
    std::array<Near, kNeighbours> nearest;
    for (const std::size_t r : usable) {
      const std::size_t e = references.examples[r];
      const float distance = distances(k, r) * scales_[e];
      if (distance < nearest.back().distance && training_.cohort[e] != training_.cohort[some[k]])
        keep_nearest(nearest, {static_cast<std::uint32_t>(e), distance});
    }
    sum += closeness_to_neighbours(nearest);
  }
  return sum / some.size();
}

}  // namespace oddnote::detect::labels
