#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "core/chromagram.hpp"
#include "detect/covers/background.hpp"

namespace oddnote::detect {

/// Recordings, and the pairs of them that may be one song. It knows no labels. Its cost follows the number of
/// recordings: each is aligned with its candidates from the index, and with a panel of strangers.
class CoverSearch {
 public:
  static constexpr double kFewestSeconds = 6;

  /// Null chromagrams take no part. Recordings with the same `source` are copies, and are not compared.
  CoverSearch(std::span<const Chromagram* const> chromagrams, std::vector<std::size_t> source,
              std::uint64_t seed);

  std::size_t size() const { return features_.size(); }
  /// Whether a recording has `kFewestSeconds` of changing pitch.
  bool comparable(std::size_t recording) const { return features_[recording].rows > 0; }
  std::size_t source(std::size_t recording) const { return source_[recording]; }

  /// Every pair that was aligned, in order.
  std::span<const CoverPair> pairs() const { return pairs_; }
  /// Any pair of different, comparable recordings. Several threads may call it.
  CoverPair compare(std::size_t a, std::size_t b) const;

 private:
  std::vector<Matrix> features_;
  std::vector<std::size_t> source_;
  CoverBackground background_;
  std::vector<CoverPair> pairs_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::size_t, std::size_t>, CoverPair> later_pairs_;
};

/// A closeness on a scale from 0, for chance, to 1.
double cover_similarity(double closeness);

}  // namespace oddnote::detect
