#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "detect/labels/base_classifiers.hpp"

namespace oddnote::detect::labels {
namespace {

// scripts/fit/labels.py fits the fractional constants, and constants.py the whole ones.
constexpr std::size_t kNeighbours = 4;  // per label: one twin alone cannot carry an example
constexpr std::size_t kNeighbourBudget = 192;
constexpr std::size_t kMostReferencesPerCohort = 32;  // so that a search never meets its own cohort alone
constexpr std::size_t kMostHeldOutReferences = 1024;
constexpr float kReferenceTrust = 0.5F;
constexpr float kNeighbourFloor = 0.02F;  // an exact copy is no stronger evidence than a close relative
constexpr float kHubPower = 0.5F;

// An empty list gets the typical distance of two points.
float mean_distance(std::span<const Near> list) {
  float sum = 0;
  std::size_t count = 0;
  for (; count < list.size() && list[count].found(); ++count) sum += list[count].distance;
  return count == 0 ? 1 : sum / count;
}

float closeness_to_neighbours(std::span<const Near> list) {
  return -std::log(kNeighbourFloor + mean_distance(list));
}

std::vector<float> hub_scales(std::size_t count, const Neighbourhood* earlier) {
  std::vector<float> scales(count, 1);
  if (earlier == nullptr) return scales;
  double sum = 0;
  for (std::size_t e = 0; e < count; ++e) {
    sum += scales[e] = std::pow(kNeighbourFloor + mean_distance(earlier->of(e)), kHubPower);
  }
  for (float& scale : scales) scale = static_cast<float>(sum / count) / scale;
  return scales;
}

// The trusted members of a label, or all of them when too few are trusted to judge by.
Indices references_of(const TrainingSet& training, std::size_t label) {
  Indices references = training.examples.members[label];
  std::erase_if(references, [&](std::size_t e) { return training.trust[e] < kReferenceTrust; });
  if (references.size() < kNeighbours) references = training.examples.members[label];
  std::unordered_map<std::size_t, std::size_t> taken;
  std::erase_if(references, [&](std::size_t e) {
    return ++taken[training.examples.cohort[e]] > kMostReferencesPerCohort;
  });
  return references;
}

// `kNeighbours` examples for each slot of each example.
std::vector<Near> nearest_references(const TrainingSet& training, std::span<const float> scales) {
  const Examples& examples = training.examples;
  std::vector<Indices> slots_of_label(examples.label_count());
  for (std::size_t s = 0; s < training.candidates.labels.size(); ++s)
    slots_of_label[training.candidates.labels[s]].push_back(s);

  std::vector<Near> nearest(training.candidates.labels.size() * kNeighbours);
  parallel_for(examples.label_count(), [&](std::size_t label) {
    const Indices references = references_of(training, label);
    std::vector<float> reference_scales;
    for (const std::size_t e : references) reference_scales.push_back(scales[e]);
    const Indices& slots = slots_of_label[label];
    Indices queries = slots;
    for (std::size_t& query : queries) query /= training.candidates.width;
    const NearestIndex index(gather(training.points, examples.items_of(references)), reference_scales);
    const std::vector<Near> found =
        index.find(training.points, examples.items_of(queries),
                   {kNeighbours, kNeighbourBudget, picked(examples.cohort, queries),
                    picked(examples.cohort, references)});
    for (std::size_t k = 0; k < found.size(); ++k) {
      nearest[slots[k / kNeighbours] * kNeighbours + k % kNeighbours] = {
          static_cast<std::uint32_t>(references[found[k].index]), found[k].distance};
    }
  });
  return nearest;
}

}  // namespace

Neighbourhood neighbour_fit(const TrainingSet& training, const Neighbourhood* earlier) {
  const std::size_t count = training.examples.size();
  const std::size_t width = training.candidates.width;
  const std::vector<float> scales = hub_scales(count, earlier);
  const std::vector<Near> references = nearest_references(training, scales);
  Neighbourhood result{Matrix(count, width), std::vector<Near>(count * Neighbourhood::kListed), scales};
  for_tiles(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t e = begin; e < end; ++e) {
      const auto listed =
          std::span(result.nearest).subspan(e * Neighbourhood::kListed, Neighbourhood::kListed);
      for (std::size_t slot = 0; slot < width; ++slot) {
        const auto list = std::span(references).subspan((e * width + slot) * kNeighbours, kNeighbours);
        result.fit(e, slot) = closeness_to_neighbours(list);
        if (training.candidates.multiplicity(e, slot) != 1) continue;
        for (const Near& near : list) keep_nearest(listed, {near.index, near.distance / scales[near.index]});
      }
    }
  });
  return result;
}

HeldOutNeighbours::HeldOutNeighbours(const TrainingSet& training, std::span<const float> scales)
    : training_(training), scales_(scales), labels_(training.examples.label_count()) {
  parallel_for(labels_.size(), [&](std::size_t label) {
    const Indices all = references_of(training, label);
    Indices some = picked(all, Random(label).sample(all.size(), kMostHeldOutReferences));
    PackedMatrix points(gather(training.points, training.examples.items_of(some)));
    labels_[label] = {std::move(some), std::move(points)};
  });
}

std::vector<float> HeldOutNeighbours::fit(const Indices& some, std::size_t label,
                                          const Indices& held_out) const {
  const Examples& examples = training_.examples;
  const References& references = labels_[label];
  Indices usable = all_below(references.examples.size());
  std::erase_if(usable,
                [&](std::size_t r) { return std::ranges::binary_search(held_out, references.examples[r]); });
  const Matrix distances = references.points.distances(gather(training_.points, examples.items_of(some)));
  std::vector<float> fits(some.size());
  for (std::size_t k = 0; k < some.size(); ++k) {
    std::array<Near, kNeighbours> nearest;
    for (const std::size_t r : usable) {
      const std::size_t e = references.examples[r];
      const float distance = distances(k, r) * scales_[e];
      if (distance < nearest.back().distance && examples.cohort[e] != examples.cohort[some[k]])
        keep_nearest(nearest, {static_cast<std::uint32_t>(e), distance});
    }
    fits[k] = closeness_to_neighbours(nearest);
  }
  return fits;
}

}  // namespace oddnote::detect::labels
