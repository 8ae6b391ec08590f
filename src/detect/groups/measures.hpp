// The two ways to tell how close items are.
#pragma once

#include <optional>

#include "detect/groups/normaliser.hpp"
#include "detect/groups/scores/score_comparer.hpp"

namespace oddnote::detect {

/// By the pair HMM. Melodies whose whole scores are plainly one piece are close too, however they differ.
class SequenceCloseness : public Closeness {
 public:
  SequenceCloseness(const Membership& membership, std::span<const ScoreSketch* const> scores,
                    std::uint64_t seed);

  std::vector<float> of(std::string_view stage, std::span<const ItemPair> pairs,
                        KeySearch keys) const override;
  std::vector<ItemPair> rival_candidates(const std::vector<bool>& doubted) const override;
  float decoy_share() const override { return normaliser_.decoy_share(); }

  const PairHmm& hmm() const { return hmm_; }

 private:
  const Membership& membership_;
  std::span<const ScoreSketch* const> scores_;
  PairHmm hmm_;
  ScoreNormaliser normaliser_;
  std::optional<ScoreComparer> whole_scores_;
};

/// By whole scores alone.
class ArrangementCloseness : public Closeness {
 public:
  ArrangementCloseness(const Membership& membership, std::span<const ScoreSketch* const> scores,
                       std::uint64_t seed);

  std::vector<float> of(std::string_view stage, std::span<const ItemPair> pairs,
                        KeySearch keys) const override;
  std::vector<ItemPair> rival_candidates(const std::vector<bool>& doubted) const override;

 private:
  const Membership& membership_;
  ScoreComparer comparer_;
  double stranger_log_odds_ = -HUGE_VAL;  // the usual of two items of different labels
};

}  // namespace oddnote::detect
