#include "detect/labels/model.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/flat_archive.hpp"
#include "core/random.hpp"
#include "detect/labels/flagging.hpp"
#include "dsp/kernels.hpp"
#include "stats/distributions.hpp"

namespace oddnote::detect {

using namespace labels;

namespace {

constexpr std::size_t kMostLearned = 16 * kSample;  // claims
constexpr double kWorthNaming = 0.01;
constexpr std::uint64_t kModelFormat = 2;

// Each label keeps its share of the sample, and enough members to be judged by.
std::vector<Claim> sampled_claims(const LabelledRows& rows, std::uint64_t seed) {
  std::vector<Indices> of_label(rows.label_count);
  for (std::size_t c = 0; c < rows.claims.size(); ++c) of_label[rows.claims[c].label].push_back(c);
  Random random(seed);
  std::vector<Claim> claims;
  for (const Indices& all : of_label) {
    const std::size_t quota =
        std::max(all.size() * kMostLearned / (rows.claims.size() + 1), kNeighbours * kNeighbours);
    for (const std::size_t c : picked(all, random.sample(all.size(), quota)))
      claims.push_back(rows.claims[c]);
  }
  return claims;
}

FeatureRows alone(std::span<const float> row) {
  return {1, row.size(), [row](std::size_t, std::span<float> out) { std::ranges::copy(row, out.begin()); }};
}

std::uint64_t model_checksum(std::string_view bytes) {
  return Random::mix(std::hash<std::string_view>()(bytes) + kModelFormat);
}

}  // namespace

struct LabelModel::State {
  struct Reference {
    std::size_t item = 0;
    std::size_t label = 0;
    float hub_scale = 1;
  };
  struct Label {
    std::size_t given = 0;
    std::size_t members = 0;
    std::uint64_t informative = 0;
  };
  using Nearest = std::array<Near, kNeighbours>;

  LabelParameters parameters;
  std::string unjudged;
  std::size_t columns = 0;
  std::vector<Label> labels;
  Normaliser normaliser;
  WhitenedView view;  ///< `points` has a row for each reference
  std::vector<Reference> references;
  Centres centres;
  KernelModel regression;
  Calibration calibration;
  Outlyingness outlyingness;

  void serialize(auto& archive) {
    archive(parameters, unjudged, columns, labels, normaliser, view.offset, references, centres.weights,
            calibration.weights, calibration.biases, outlyingness);
    for (Matrix* matrix :
         {&view.points, &view.projection, &centres.means, &regression.landmarks, &regression.coefficients})
      archive(matrix->rows, matrix->columns, matrix->values);
  }

  // `items` names the collection's item for each row.
  void learn(const LabelledRows& rows, const Indices& items, std::uint64_t seed) {
    normaliser = Normaliser(rows.features, seed);
    unjudged = why_unjudged(rows.features, normaliser);
    Ranking ranking{make_examples(rows)};
    const Examples& examples = ranking.examples;
    if (normaliser.width() == 0 || examples.size() == 0) return;
    std::vector<float> trust = screen(rows, normaliser, seed, ranking);
    const Pass pass(normaliser(rows.features), examples, std::move(trust), seed);
    ranking.candidates = pass.candidates;
    ranking.strike_uninformative();
    const std::vector<BaseScores> classifiers = {
        {centre_fit(pass.training, pass.centres), &LabelParameters::centre_weight},
        {neighbour_fit(pass.training, ranking.hub_scales), &LabelParameters::neighbour_weight},
        {regression_fit(pass.training, seed, &regression), &LabelParameters::regression_weight}};
    calibration = fit_noise_model(examples, ranking.candidates, classifiers, parameters).calibration;
    Indices kept;
    for (std::size_t label = 0; label < examples.label_count(); ++label) {
      labels.push_back({examples.given_label[label], examples.members[label].size(),
                        ranking.informative[label] ? 1U : 0U});
      for (const std::size_t e : references_of(pass.training, label))
        references.push_back({items[kept.emplace_back(examples.item[e])], label, ranking.hub_scales[e]});
    }
    view = {gather(pass.view.points, kept), pass.view.projection, pass.view.offset};
    centres = pass.centres;
    outlyingness = std::move(ranking.outlyingness);
  }

  std::vector<float> point_of(std::span<const float> row) const {
    const Matrix normal = normaliser(alone(row));
    std::vector<float> point(view.offset.size());
    for (std::size_t c = 0; c < point.size(); ++c)
      point[c] = dsp::dot(view.projection.row(c), normal.values) - view.offset[c];
    return point;
  }

  // Per label.
  std::vector<Nearest> nearest_to(std::span<const float> point, std::span<const std::size_t> copies) const {
    std::vector<Nearest> nearest(labels.size());
    for (std::uint32_t r = 0; r < references.size(); ++r) {
      if (std::ranges::count(copies, references[r].item) > 0) continue;
      keep_nearest(nearest[references[r].label],
                   {r, squared_distance(point, view.points.row(r)) * references[r].hub_scale});
    }
    return nearest;
  }

  // The informative labels with their chances by the features alone, best first.
  std::vector<LabelShare> classify(std::span<const float> point, std::span<const Nearest> nearest) const {
    const std::vector<float> regressed = regression.fit(point);
    std::vector<LabelShare> shares;
    for (std::size_t label = 0; label < labels.size(); ++label) {
      if (labels[label].informative == 0) continue;
      shares.push_back(
          {label, calibration.biases[label] +
                      calibration.weights[0] *
                          closeness_to_centre(point, centres.means.row(label), centres.weights[label]) +
                      calibration.weights[1] * closeness_to_neighbours(nearest[label]) +
                      calibration.weights[2] * regressed[label]});
    }
    std::ranges::stable_sort(shares, std::greater(), &LabelShare::probability);
    const double most = shares.empty() ? 0 : shares[0].probability;
    double sum = 0;
    for (LabelShare& share : shares) sum += share.probability = std::exp(share.probability - most);
    for (LabelShare& share : shares) share.probability /= sum;
    return shares;
  }

  double outlier_chance(std::span<const float> row, std::size_t label) const {
    return outlyingness.probability(alone(row), 0, label, outlyingness.distance(row, label), -1, parameters);
  }

  // A newcomer's label is wrong at the usual rate, whatever that of the collection, and then drawn at random.
  Judgement judge(std::span<const float> row, std::size_t own, std::vector<LabelShare> shares) const {
    double all = 0;
    for (const Label& label : labels) all += label.members;
    const double redrawn = parameters.usual_error_rate * labels.size() / std::max(labels.size() - 1.0, 1.0);
    const double right = (1 - redrawn) * std::ranges::find(shares, own, &LabelShare::label)->probability;
    const double by_lot = redrawn * labels[own].members / all;
    std::erase_if(shares, [&](const LabelShare& share) { return share.label == own; });
    double mislabel = 0;
    for (LabelShare& share : shares) mislabel += share.probability *= by_lot / (right + by_lot);
    const double outlier = (1 - mislabel) * outlier_chance(row, own);
    shares.resize(std::min(shares.size(), kListed));
    const bool fits_other =
        !shares.empty() && (outlier < mislabel || shares[0].probability > parameters.usual_error_rate) &&
        !fits_neither(outlyingness.distance(row, own), outlyingness.distance(row, shares[0].label),
                      labels[shares[0].label].members, parameters);
    return {.score = std::min(1.0, mislabel + outlier),
            .fits_other = fits_other,
            .suggestions = std::move(shares)};
  }
};

LabelModel LabelModel::build(const LabelledRows& rows, std::uint64_t seed) {
  std::vector<Claim> claims = sampled_claims(rows, seed);
  Indices items(claims.size());
  std::ranges::transform(claims, items.begin(), &Claim::item);
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
  for (Claim& claim : claims) claim.item = std::ranges::lower_bound(items, claim.item) - items.begin();
  const Indices cohorts = rows.cohorts.empty() ? Indices() : picked(rows.cohorts, items);
  std::vector<Partition> groupings(rows.groupings.size());
  std::ranges::transform(rows.groupings, groupings.begin(),
                         [&](const Partition& all) { return picked(all, items); });
  const auto state =
      std::make_shared<State>(State{.parameters = rows.parameters, .columns = rows.features.columns});
  state->learn(
      {rows.features.with_rows(items), claims, rows.label_count, cohorts, groupings, {}, {}, rows.parameters},
      items, seed);
  LabelModel model;
  model.state_ = state;
  return model;
}

std::string LabelModel::to_bytes() const {
  std::string bytes;
  FlatWriter writer([&](std::string_view more) { bytes += more; });
  writer(*state_);
  writer(model_checksum(bytes));
  return bytes;
}

LabelModel LabelModel::from_bytes(std::string_view bytes) {
  std::uint64_t checksum = 0;
  const std::string_view body = bytes.substr(0, bytes.size() - std::min(bytes.size(), sizeof checksum));
  FlatReader(bytes.substr(body.size()), nullptr)(checksum);
  if (checksum != model_checksum(body))
    throw Error("the saved model of the labels is damaged, or of another version");
  const auto state = std::make_shared<State>();
  FlatReader(body, nullptr)(*state);
  LabelModel model;
  model.state_ = state;
  return model;
}

LabelAnswer LabelModel::ask(std::span<const float> row, std::optional<std::size_t> label,
                            std::span<const std::size_t> copies, std::optional<double> threshold) const {
  const State& state = *state_;
  if (row.size() != state.columns) throw Error("the row has other features than the collection");
  LabelAnswer answer{{.unjudged = state.unjudged}};
  if (state.labels.empty()) return answer;
  const std::vector<float> point = state.point_of(row);
  const std::vector<State::Nearest> nearest = state.nearest_to(point, copies);
  const std::vector<LabelShare> shares = state.classify(point, nearest);
  answer.none_of_these = shares.empty() ? 0 : 1;
  for (const auto& [other, share] : shares) {
    if (share < kWorthNaming && other != shares[0].label) break;
    answer.likeliest.push_back({state.labels[other].given, share});
    answer.none_of_these = std::min(answer.none_of_these, state.outlier_chance(row, other));
  }
  for (LabelShare& share : answer.likeliest) share.probability *= 1 - answer.none_of_these;
  std::erase_if(answer.likeliest, [](const LabelShare& share) { return share.probability < kWorthNaming; });

  const auto claimed = std::ranges::find(state.labels, label.value_or(-1), &State::Label::given);
  if (label && claimed == state.labels.end()) return answer;
  Judgement& judgement = answer.judgement = {.unjudged = "the features say nothing about its label"};
  if (shares.empty() || (label && claimed->informative == 0)) return answer;
  const std::size_t own = label ? claimed - state.labels.begin() : shares[0].label;
  judgement = label ? state.judge(row, own, shares) : Judgement{.score = answer.none_of_these};
  flag(judgement, false, threshold);
  for (const std::size_t shown :
       {own, judgement.suggestions.empty() ? own : judgement.suggestions[0].label}) {
    for (const Near& near : std::span(nearest[shown]).first(kListed)) {
      const State::Reference& member = state.references[near.index];
      if (near.found() && std::ranges::count(judgement.neighbours, member.item, &Neighbour::item) == 0)
        judgement.neighbours.push_back({member.item, std::exp(-near.distance / member.hub_scale)});
    }
  }
  std::ranges::stable_sort(judgement.neighbours, std::greater(), &Neighbour::similarity);
  for (LabelShare& share : judgement.suggestions) share.label = state.labels[share.label].given;
  return answer;
}

}  // namespace oddnote::detect
