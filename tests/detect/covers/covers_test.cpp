#include "detect/covers/covers.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "detect/covers/candidates.hpp"
#include "detect/covers/features.hpp"
#include "detect/covers/qmax.hpp"

namespace oddnote::detect {
namespace {

using Grid = std::vector<std::vector<double>>;

// Qmax as its header defines it, cell by cell.
Grid plain_qmax(const Grid& similarity, const QmaxScoring& scoring) {
  const int rows = static_cast<int>(similarity.size());
  const int columns = static_cast<int>(similarity[0].size());
  const auto at = [&](const Grid& grid, int i, int j) {
    return i >= 0 && j >= 0 && i < rows && j < columns ? grid[i][j] : 0;
  };
  const auto run = [&](int i, int j) {
    return at(similarity, i, j) + at(similarity, i + 1, j + 1) + at(similarity, i + 2, j + 2);
  };
  const auto standard = [](double value, int count, const auto& line) {
    double mean = 0;
    double variance = kQmaxLeastVariance;
    for (int k = 0; k < count; ++k) mean += line(k) / count;
    for (int k = 0; k < count; ++k) variance += std::pow(line(k) - mean, 2) / count;
    return (value - mean) / std::sqrt(variance);
  };
  Grid scores = similarity;
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      const double lesser = std::min(standard(run(i, j), columns, [&](int k) { return run(i, k); }),
                                     standard(run(i, j), rows, [&](int k) { return run(k, j); }));
      const double before = std::max({at(scores, i - 1, j - 1), at(scores, i - 1, j - 2) - scoring.warp_cost,
                                      at(scores, i - 2, j - 1) - scoring.warp_cost});
      scores[i][j] = std::max(0.0, before + std::clamp<double>(lesser - scoring.threshold, -scoring.most_loss,
                                                               scoring.most_gain));
    }
  }
  return scores;
}

TEST(Qmax, VectorsAgreeWithThePlainRecurrence) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const std::size_t rows = 2 + random.below(35);
    const std::size_t columns = 2 + random.below(35);
    Grid similarity(rows, std::vector<double>(columns));
    Matrix cells(rows + 2 * kQmaxBorder,
                 (columns + kQmaxAlignment - 1) / kQmaxAlignment * kQmaxAlignment + 2 * kQmaxBorder);
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t j = 0; j < columns; ++j) {
        similarity[i][j] = random.normal() / 3 + (j == i * 2 / 3 ? 1 : 0);
        cells(i + kQmaxBorder, j + kQmaxBorder) = static_cast<float>(similarity[i][j]);
      }
    }
    const QmaxEnd end = accumulate_qmax(cells, columns, {});
    const Grid expected = plain_qmax(similarity, {});
    double best = 0;
    for (std::size_t i = 0; i < rows; ++i) {
      best = std::max(best, std::ranges::max(expected[i]));
      for (std::size_t j = 0; j < columns; ++j)
        ASSERT_NEAR(cells(i + kQmaxBorder, j + kQmaxBorder), expected[i][j], 2e-3);
    }
    EXPECT_NEAR(end.score, best, 2e-3);
  }
}

struct Rendition {
  int key = 0;
  double frames_per_chord = 3;
  std::size_t chords = 40;
};

// Random triads of a major scale, under noise that differs for each take.
Chromagram sing(std::uint64_t song, const Rendition& rendition, std::uint64_t take) {
  constexpr std::array<int, 7> kScale = {0, 2, 4, 5, 7, 9, 11};
  Random noise(take, song);
  Chromagram result;
  for (std::size_t frame = 0; frame < static_cast<double>(rendition.chords) * rendition.frames_per_chord;
       ++frame) {
    const std::size_t degree =
        Random(song, 1000 + static_cast<std::size_t>(frame / rendition.frames_per_chord)).below(7);
    std::array<float, Chromagram::kWidth> values{};
    for (float& value : values) value = static_cast<float>(0.3 * noise.uniform());
    for (const std::size_t step : {0, 2, 4})
      values[(kScale[(degree + step) % 7] + rendition.key) % 12] += 0.4F;
    values[12 + (kScale[degree] + rendition.key) % 12] += 0.6F;
    result.values.insert(result.values.end(), values.begin(), values.end());
  }
  return result;
}

Chromagram one_after_another(Chromagram first, const Chromagram& second) {
  first.values.insert(first.values.end(), second.values.begin(), second.values.end());
  return first;
}

TEST(CoverAlignment, FindsKeyTempoAndPlace) {
  for (const double pace : {2.0, 3.0, 4.0, 5.5}) {
    const Chromagram intro = sing(2, {3, 3, 20}, 0);  // 30 s
    const CoverAlignment found = align_covers(
        cover_features(sing(1, {}, 0)), cover_features(one_after_another(intro, sing(1, {10, pace}, 1))));
    EXPECT_EQ(found.semitones, 10);
    EXPECT_GT(found.first.end - found.first.start, 45);
    EXPECT_NEAR(found.second.start, 30 + found.first.start * pace / 3, 4);
    EXPECT_NEAR(found.second.end, 30 + found.first.end * pace / 3, 4);
  }
}

TEST(CoverAlignment, ComparesLongRecordingsOnLongerFrames) {
  const CoverAlignment found =
      align_covers(cover_features(sing(1, {0, 4, 1000}, 0)), cover_features(sing(1, {5, 5, 1000}, 1)));
  EXPECT_EQ(found.semitones, 5);
  EXPECT_NEAR(found.second.end, 2500, 20);
}

struct Shelf {
  std::vector<Chromagram> recordings;
  std::vector<Claim> claims;
  std::vector<std::size_t> sources;
  std::size_t labels = 0;

  Shelf(std::size_t songs, std::size_t versions) {
    for (std::size_t song = 0; song < songs; ++song) {
      for (std::size_t version = 0; version < versions; ++version) add(song, song);
    }
  }
  std::size_t add(Chromagram recording, std::size_t label) {
    claims.push_back({recordings.size(), label});
    sources.push_back(recordings.size());
    recordings.push_back(std::move(recording));
    labels = std::max(labels, label + 1);
    return sources.back();
  }
  std::size_t add(std::size_t song, std::size_t label) {
    Random random(recordings.size());
    return add(sing(song, {static_cast<int>(random.below(12)), 2.5 + 1.5 * random.uniform()}, random.next()),
               label);
  }
  CoverSearch search() const {
    std::vector<const Chromagram*> all;
    for (const Chromagram& recording : recordings) all.push_back(&recording);
    return {all, sources, 0};
  }
  Judgements judge() const {
    std::vector<std::size_t> items(recordings.size());
    std::iota(items.begin(), items.end(), 0);
    return judge_covers({search(), items, claims, labels}, {});
  }
};

std::vector<std::size_t> flagged(const Judgements& judgements) {
  std::vector<std::size_t> claims;
  for (std::size_t c = 0; c < judgements.claims.size(); ++c) {
    if (judgements.claims[c].flagged) claims.push_back(c);
  }
  return claims;
}

TEST(CoverCandidates, HoldTheOtherVersion) {
  const Shelf shelf(40, 2);
  std::vector<Matrix> features;
  for (const Chromagram& recording : shelf.recordings) features.push_back(cover_features(recording));
  const auto candidates = cover_candidates(features, shelf.sources, 4);
  for (std::size_t i = 0; i < candidates.size(); ++i)
    EXPECT_GT(std::ranges::count(candidates[i], i ^ 1) + std::ranges::count(candidates[i ^ 1], i), 0) << i;
}

TEST(CoverTies, JoinTheVersionsOfEachSongInCollectionsOfAnyShape) {
  for (const auto [songs, versions] :
       {std::array<std::size_t, 2>{1, 2}, {2, 1}, {1, 12}, {2, 6}, {3, 2}, {30, 1}, {30, 2}}) {
    const std::vector<CoverPair> ties = tie_covers(Shelf(songs, versions).search());
    std::set<std::size_t> tied;
    for (const CoverPair& tie : ties) {
      EXPECT_EQ(tie.a / versions, tie.b / versions);
      tied.insert({tie.a, tie.b});
    }
    EXPECT_EQ(tied.size(), versions > 1 ? songs * versions : 0) << songs << " songs of " << versions;
  }
}

TEST(CoverTies, AMedleyDoesNotJoinTwoSongs) {
  Shelf shelf(8, 3);
  const std::size_t medley = shelf.add(one_after_another(sing(0, {0, 3, 30}, 7), sing(1, {0, 3, 30}, 7)), 0);
  std::set<std::size_t> songs;
  for (const CoverPair& tie : tie_covers(shelf.search())) {
    if (tie.b == medley) songs.insert(tie.a / 3);
  }
  EXPECT_EQ(songs.size(), 1);
}

TEST(CoverTies, SilenceDronesAndScrapsMatchNothing) {
  Shelf shelf(0, 0);
  for (int copy = 0; copy < 2; ++copy) {
    Chromagram still{std::vector<float>(100 * Chromagram::kWidth)};
    shelf.add(still, 0);
    for (std::size_t i = 0; i < still.values.size(); i += 12) still.values[i] = 1;
    shelf.add(still, 0);
    shelf.add(sing(1, {0, 3, 2}, 0), 0);
    shelf.add(Chromagram{}, 0);
  }
  EXPECT_TRUE(tie_covers(shelf.search()).empty());
  for (const Judgement& judgement : shelf.judge().claims)
    EXPECT_THAT(judgement.unjudged, testing::HasSubstr("changing pitch"));
}

TEST(CoverLabels, TellAMislabelFromAnOutlier) {
  Shelf shelf(10, 3);
  EXPECT_THAT(flagged(shelf.judge()), testing::IsEmpty());
  const std::size_t moved = shelf.add(4, 0);
  const std::size_t foreign = shelf.add(99, 1);
  const Judgements judgements = shelf.judge();
  ASSERT_THAT(flagged(judgements), testing::ElementsAre(moved, foreign));
  EXPECT_TRUE(judgements.claims[moved].fits_other);
  EXPECT_EQ(judgements.claims[moved].suggestions.at(0).label, 4);
  EXPECT_EQ(judgements.claims[moved].neighbours.at(0).item / 3, 4);
  EXPECT_FALSE(judgements.claims[foreign].fits_other);
  shelf.claims[moved].confirmed = true;
  EXPECT_THAT(flagged(shelf.judge()), testing::ElementsAre(foreign));
}

TEST(CoverLabels, ThatNameNoSongsAreNotJudged) {
  Shelf shelf(0, 0);
  for (std::size_t song = 0; song < 12; ++song) shelf.add(song, song % 2);
  for (const Judgement& judgement : shelf.judge().claims)
    EXPECT_THAT(judgement.unjudged, testing::HasSubstr("not versions"));
}

TEST(CoverLabels, FindAStrangerInOneSongAlone) {
  for (const std::size_t versions : {4, 20}) {
    Shelf shelf(1, versions);
    const std::size_t stranger = shelf.add(1, 0);
    EXPECT_THAT(flagged(shelf.judge()), testing::ElementsAre(stranger));
  }
}

TEST(CoverLabels, CopiesDoNotVouchForEachOtherAndAStrangersOnlyMateIsSpared) {
  Shelf shelf(8, 2);
  const std::size_t lonely = shelf.add(50, 8);
  const std::size_t moved = shelf.add(4, 8);
  const std::size_t copy = shelf.add(shelf.recordings[moved], 8);
  shelf.sources[copy] = moved;
  const Judgements judgements = shelf.judge();
  EXPECT_THAT(flagged(judgements), testing::ElementsAre(moved, copy));
  EXPECT_LT(judgements.claims[lonely].score.value_or(1), 0.2);
}

TEST(CoverLabels, GiveTheSameAtAnyThreadCountAndNameTheKeys) {
  Shelf shelf(15, 2);
  shelf.recordings[0] = sing(0, {1}, 0);
  shelf.recordings[1] = sing(0, {10}, 1);
  Judgements one;
  run_with(1, {}, [&] { one = shelf.judge(); });
  const Judgements many = shelf.judge();
  for (std::size_t c = 0; c < one.claims.size(); ++c) EXPECT_EQ(one.claims[c].score, many.claims[c].score);
  EXPECT_EQ(one.claims[1].key_shift - one.claims[0].key_shift, 3);
}

}  // namespace
}  // namespace oddnote::detect
