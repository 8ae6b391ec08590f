#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/parallel.hpp"
#include "detect/labels/witnesses.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr std::size_t kVoters = 4;  // per label: one twin alone cannot carry an example
constexpr std::size_t kVoterBudget = 192;
constexpr std::size_t kMostVotersPerCohort = 32;  // so that a search never meets its own cohort alone
constexpr float kVoterTrust = 0.5F;
constexpr float kNeighbourFloor = 0.02F;  // an exact copy is no stronger a witness than a close relative
constexpr float kHubPower = 0.5F;

// An empty list gets the typical distance of two points.
float mean_distance(std::span<const Near> list) {
  float sum = 0;
  std::size_t count = 0;
  for (; count < list.size() && list[count].found(); ++count) sum += list[count].distance;
  return count == 0 ? 1 : sum / count;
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
Indices voters_of(const Scene& scene, std::size_t label) {
  Indices voters = scene.examples.members[label];
  std::erase_if(voters, [&](std::size_t e) { return scene.trust[e] < kVoterTrust; });
  if (voters.size() < kVoters) voters = scene.examples.members[label];
  std::unordered_map<std::size_t, std::size_t> seated;
  std::erase_if(voters,
                [&](std::size_t e) { return ++seated[scene.examples.cohort[e]] > kMostVotersPerCohort; });
  return voters;
}

// `kVoters` examples for each slot of each example.
std::vector<Near> nearest_voters(const Scene& scene, std::span<const float> scales) {
  const Examples& examples = scene.examples;
  std::vector<Indices> slots_of_label(examples.label_count());
  for (std::size_t s = 0; s < scene.ballot.labels.size(); ++s)
    slots_of_label[scene.ballot.labels[s]].push_back(s);

  std::vector<Near> nearest(scene.ballot.labels.size() * kVoters);
  parallel_for(examples.label_count(), [&](std::size_t label) {
    const Indices voters = voters_of(scene, label);
    std::vector<float> voter_scales;
    for (const std::size_t e : voters) voter_scales.push_back(scales[e]);
    const Indices& slots = slots_of_label[label];
    Indices askers = slots;
    for (std::size_t& asker : askers) asker /= scene.ballot.width;
    const NearestIndex index(gather(scene.points, examples.items_of(voters)), voter_scales);
    const std::vector<Near> found =
        index.find(scene.points, examples.items_of(askers),
                   {kVoters, kVoterBudget, picked(examples.cohort, askers), picked(examples.cohort, voters)});
    for (std::size_t k = 0; k < found.size(); ++k) {
      nearest[slots[k / kVoters] * kVoters + k % kVoters] = {
          static_cast<std::uint32_t>(voters[found[k].index]), found[k].distance};
    }
  });
  return nearest;
}

}  // namespace

Neighbourhood neighbour_fit(const Scene& scene, const Neighbourhood* earlier) {
  const std::size_t count = scene.examples.size();
  const std::size_t width = scene.ballot.width;
  const std::vector<float> scales = hub_scales(count, earlier);
  const std::vector<Near> voters = nearest_voters(scene, scales);
  Neighbourhood result{Matrix(count, width), std::vector<Near>(count * Neighbourhood::kListed)};
  for_tiles(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t e = begin; e < end; ++e) {
      const auto listed =
          std::span(result.nearest).subspan(e * Neighbourhood::kListed, Neighbourhood::kListed);
      for (std::size_t slot = 0; slot < width; ++slot) {
        const auto list = std::span(voters).subspan((e * width + slot) * kVoters, kVoters);
        result.fit(e, slot) = -std::log(kNeighbourFloor + mean_distance(list));
        if (scene.ballot.stands_for(e, slot) != 1) continue;
        for (const Near& near : list) keep_nearest(listed, {near.index, near.distance / scales[near.index]});
      }
    }
  });
  return result;
}

}  // namespace oddnote::detect::labels
