#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "detect/labels/examples.hpp"

namespace oddnote::detect::labels {

/// How far rows lie from what is usual under a label, in robust standard deviations of the label's members.
/// It reads the features as they were given: the ranks and whitening that tell labels apart forget just this.
class Outlyingness {
 public:
  Outlyingness() = default;
  /// `own` gets each example's distance from its label.
  Outlyingness(const FeatureRows& features, const Examples& examples, const LabelParameters& parameters,
               std::uint64_t seed, std::vector<float>& own);

  float distance(std::span<const float> row, std::size_t label) const;
  /// That an item at this `distance` belongs neither to the label nor to a second variety of it. Members of
  /// `cohort` do not vouch for it.
  double probability(const FeatureRows& features, std::size_t item, std::size_t label, float distance,
                     std::size_t cohort, const LabelParameters& parameters) const;

  void serialize(auto& archive) { archive(labels_); }

 private:
  struct Member {
    std::size_t cohort = 0;
    float distance = 0;
    std::vector<float> deviations;

    void serialize(auto& archive) { archive(cohort, distance, deviations); }
  };
  struct Label {
    std::vector<float> medians;  ///< per column
    std::vector<float> slopes;   ///< per column: the inverse of its spread
    double usual = 0;            ///< the median of the members' `size`
    double spread = 0;
    std::vector<Member> members;  ///< some far and some usual ones, if enough are far to make a variety

    std::vector<float> deviations(std::span<const float> row) const;
    double size(std::span<const float> row) const;
    void serialize(auto& archive) { archive(medians, slopes, usual, spread, members); }
  };

  void measure_columns(const FeatureRows& features, const Examples& examples, std::uint64_t seed);
  void measure_sizes(const FeatureRows& features, const Examples& examples, std::vector<float>& own);

  std::vector<Label> labels_;
};

}  // namespace oddnote::detect::labels
