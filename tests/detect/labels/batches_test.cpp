#include <gmock/gmock.h>

#include "detect/labels/clouds.hpp"

namespace oddnote::detect {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Five labels of twelve albums. The eight items of an album share a sound, and so vouch for each other.
struct Albums : Clouds {
  static constexpr std::size_t kTracks = 8;

  Albums() : Clouds(Numbers(5, 12 * kTracks), 40, 1.2) {
    for (std::size_t first = 0; first < features.rows; first += kTracks) {
      for (std::size_t c = 0; c < features.columns; ++c) {
        const auto sound = static_cast<float>(0.8 * random.normal());
        for (std::size_t i = first; i < first + kTracks; ++i) features(i, c) += sound;
      }
      albums.resize(first + kTracks, first);
    }
  }

  Numbers misfile(std::size_t album, std::size_t label) {
    Numbers items;
    for (std::size_t i = album * kTracks; i < (album + 1) * kTracks; ++i)
      claims[items.emplace_back(i)].label = label;
    return items;
  }

  Numbers albums;
};

TEST(Batches, AMisfiledAlbumIsOneFindingWhetherNamedOrNot) {
  for (const bool named : {false, true}) {
    Albums set;
    Numbers years(set.albums.size());  // a grouping that has nothing to do with it
    for (std::size_t& year : years) year = set.random.below(9);
    if (named) set.groupings = {years, set.albums};
    const Judgements clean = set.judge();
    EXPECT_THAT(flags_of(clean), IsEmpty());
    EXPECT_THAT(clean.labels, IsEmpty());

    const Numbers items = set.misfile(14, 3);
    const Judgements result = set.judge({.threshold = 0.4});  // without the short list
    EXPECT_EQ(flags_of(result), items);
    ASSERT_EQ(result.labels.size(), 1);
    const LabelJudgement& batch = result.labels[0];
    EXPECT_EQ(std::tuple(batch.kind, batch.label, batch.other_label), std::tuple(Kind::mislabel, 3UL, 1UL));
    EXPECT_EQ(batch.items, items);
    EXPECT_EQ(batch.grouping, named ? std::optional<std::size_t>(1) : std::nullopt);
    for (const std::size_t i : items) {
      EXPECT_TRUE(result.claims[i].fits_other);
      EXPECT_EQ(result.claims[i].suggestions.at(0).label, 1);
      EXPECT_LE(result.claims[i].suggestions[0].probability, *result.claims[i].score + 1e-6);
    }
  }
}

TEST(Batches, ReviewedMembersLeaveTheFinding) {
  Albums set;
  set.groupings = {set.albums};
  const Numbers items = set.misfile(14, 3);
  set.rejected.push_back(set.claims[items[0]]);
  set.claims[items[0]] = {items[0], 1, true};
  const Judgements result = set.judge();
  const Numbers rest(items.begin() + 1, items.end());
  EXPECT_EQ(flags_of(result), rest);
  EXPECT_EQ(result.labels.at(0).items, rest);

  for (const std::size_t i : rest) set.claims[i].confirmed = true;
  EXPECT_THAT(flags_of(set.judge()), IsEmpty());
}

TEST(Batches, OneTrackAwayFromItsAlbumIsNoBatch) {
  Albums set;
  set.groupings = {set.albums};
  set.claims[3].label = 2;
  const Judgements result = set.judge();
  EXPECT_THAT(flags_of(result), ElementsAre(3));
  EXPECT_THAT(result.labels, IsEmpty());
}

TEST(Batches, AnArtistMayChangeGenre) {
  Albums set;
  set.albums[200] = set.albums[0];
  set.groupings = {set.albums};
  EXPECT_THAT(flags_of(set.judge()), IsEmpty());
}

}  // namespace
}  // namespace oddnote::detect
