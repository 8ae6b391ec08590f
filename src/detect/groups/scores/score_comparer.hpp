// Compares whole scores, by the runs of notes that they share and by aligning their harmony.
#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "detect/groups/scores/shingle_index.hpp"

namespace oddnote::detect {

/// Whether most of the scores are full arrangements or performances, whose melody is only a guess. Those are
/// compared as whole scores alone, while tunes are compared by their melodies too.
bool are_arrangements(std::span<const ScoreSketch* const> scores);

/// Whether a score is more than its melody.
inline bool is_polyphonic(const ScoreSketch* score) { return score != nullptr && score->lines > 1; }

struct ScoreEvidence {
  ShingleOverlap overlap;
  float a_explained = 0;  ///< as `explained_share`
  float b_explained = 0;
  float by_retrograde = 0;  ///< what the other explains when it is played backwards, if the odds are good

  /// What the log odds are a weighted sum of. The first is 1.
  std::array<double, 5> terms() const;
  /// That the two are one piece, if the index has proposed them.
  double log_odds() const;
  /// Long pieces in one idiom share many runs by chance, so runs alone confirm nothing.
  bool aligns() const;
  /// The log odds on the scale of `Closeness`, where strangers have those of `stranger` or of unlike styles.
  float z_score(double stranger = -HUGE_VAL) const;
};

class ScoreComparer {
 public:
  /// A null score is like no other. The scores must outlive this object.
  explicit ScoreComparer(std::span<const ScoreSketch* const> scores) : scores_(scores), index_(scores) {}

  /// The pairs that are worth aligning: each once, the lower item first.
  std::vector<ItemPair> candidates(const std::vector<bool>& sought = {}) const;
  std::vector<ScoreEvidence> compare(std::string_view stage, std::span<const ItemPair> pairs) const;

 private:
  std::span<const ScoreSketch* const> scores_;
  ShingleIndex index_;
};

}  // namespace oddnote::detect
