#include "scan/findings/deciding_features.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "linalg/algebra.hpp"
#include "notation/views/style_names.hpp"
#include "stats/summary.hpp"

namespace oddnote::scanning {
namespace {

constexpr std::size_t kShownFeatures = 4;
constexpr std::size_t kMostProfiled = 128;  // members of a label

}  // namespace

DecidingFeatures::DecidingFeatures(const Part& part) : part_(part) {
  const bool readable = part.by_style || (part.medium == Medium::features && !part.probabilities);
  if (!readable || part.label_kind != LabelKind::classes ||
      part.feature_names.size() != part.features.columns)
    return;
  items_of_label_.resize(part.labels.size());
  for (const Claim& claim : part.claims) items_of_label_[claim.label].push_back(claim.item);
}

const DecidingFeatures::Profile& DecidingFeatures::profile_of(std::size_t label) {
  const auto [place, is_new] = profiles_.try_emplace(label);
  if (!is_new) return place->second;
  const std::vector<std::size_t>& items = items_of_label_[label];
  const std::vector<std::size_t> sample = Random(label).sample(items.size(), kMostProfiled);
  const Matrix rows = part_.features.gather(linalg::picked(items, sample));
  std::vector<double> values(sample.size());
  for (std::size_t column = 0; column < part_.features.columns; ++column) {
    for (std::size_t k = 0; k < sample.size(); ++k) values[k] = rows(k, column);
    const double median = place->second.medians.emplace_back(stats::median(values));
    for (double& value : values) value = std::abs(value - median);
    place->second.spreads.push_back(stats::mean(values));
  }
  return place->second;
}

std::vector<FeatureContrast> DecidingFeatures::operator()(const Claim& claim,
                                                          std::optional<std::size_t> rival) {
  if (items_of_label_.empty() || items_of_label_[claim.label].empty()) return {};
  if (rival && items_of_label_[*rival].empty()) rival.reset();
  const Profile& own = profile_of(claim.label);
  const Profile& other = profile_of(rival.value_or(claim.label));
  const std::vector<float> row = part_.features.row(claim.item);
  std::multimap<double, std::size_t, std::greater<>> by_strength;
  for (std::size_t column = 0; column < part_.features.columns; ++column) {
    const double value = row[column];
    const double away = std::abs(value - own.medians[column]);
    const double nearer = rival ? away - std::abs(value - other.medians[column]) : away;
    // A feature that never varies within either label, such as a metre, decides most.
    const double spread = own.spreads[column] + other.spreads[column] + away / kMostProfiled;
    if (nearer > 0) by_strength.emplace(nearer / spread, column);
  }
  std::vector<FeatureContrast> features;
  for (const auto& [strength, column] : by_strength) {
    if (features.size() == kShownFeatures) break;
    const std::string& name = part_.feature_names[column];
    const auto shown = [&](double value) {
      return part_.by_style ? notation::style_value(name, value) : value;
    };
    features.push_back({name, shown(row[column]), shown(own.medians[column]),
                        rival ? std::optional(shown(other.medians[column])) : std::nullopt});
  }
  return features;
}

}  // namespace oddnote::scanning
