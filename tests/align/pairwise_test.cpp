#include "align/pairwise.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "align/chord_key.hpp"
#include "core/random.hpp"

namespace oddnote::align {
namespace {

std::vector<Symbol> drawn_symbols(Random& random, std::size_t length, std::size_t alphabet,
                                  Symbol lowest = 0) {
  std::vector<Symbol> symbols(length);
  for (Symbol& symbol : symbols) symbol = lowest + static_cast<Symbol>(random.below(alphabet));
  return symbols;
}

/// Symmetric, with a matrix half of the time.
Scoring drawn_scoring(Random& random, std::size_t alphabet) {
  const auto draw = [&](std::size_t bound) { return static_cast<int>(random.below(bound)); };
  Scoring scoring{
      .mode = draw(2) == 0 ? Mode::global : Mode::local, .match = draw(20), .mismatch = -draw(20)};
  scoring.gap_extend = draw(8);
  scoring.gap_open = scoring.gap_extend + draw(12);
  if (draw(2) == 0) return scoring;
  scoring.alphabet_size = alphabet;
  scoring.substitution.resize(alphabet * alphabet);
  for (std::size_t a = 0; a < alphabet; ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      scoring.substitution[a * alphabet + b] = scoring.substitution[b * alphabet + a] =
          static_cast<std::int8_t>(draw(256) - 128);
    }
  }
  return scoring;
}

TEST(Pairwise, ScoresWorkedByHand) {
  const std::vector<Symbol> whole = {1, 2, 3, 4, 5, 6};
  const std::vector<Symbol> holed = {1, 2, 5, 6};
  Scoring scoring{.match = 10, .mismatch = -10, .gap_open = 8, .gap_extend = 4};
  EXPECT_EQ(score_pair(whole, holed, scoring), 40 - 8 - 4);
  EXPECT_EQ(score_pair(whole, {}, scoring), -8 - 5 * 4);
  scoring.mode = Mode::local;
  EXPECT_EQ(score_pair(whole, std::vector<Symbol>{9, 3, 4, 9}, scoring), 20);
}

TEST(Pairwise, KernelAgreesWithTheReference) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    Random random(seed);
    const std::size_t alphabet = 1 + random.below(random.below(3) == 0 ? 200 : 33);
    const Scoring scoring = drawn_scoring(random, alphabet);
    std::vector<std::vector<Symbol>> owned(1 + random.below(20));
    for (auto& symbols : owned) {
      symbols = drawn_symbols(random, random.below(40), alphabet, scoring.alphabet_size == 0 ? -11 : 0);
    }
    const std::vector<Symbols> set(owned.begin(), owned.end());
    std::vector<int> expected;
    for (const Symbols query : set) {
      for (const Symbols target : set) expected.push_back(score_pair(query, target, scoring));
    }
    RC_ASSERT(score_table(set, set, scoring) == expected);
    RC_ASSERT(score_all_pairs(set, scoring) == expected);
  }));
}

TEST(Pairwise, ScoresPastSixteenBits) {
  Random random(1);
  const auto tune = drawn_symbols(random, 2500, 12);
  auto variant = tune;
  variant.erase(variant.begin() + 1600, variant.begin() + 1800);
  const auto scrap = drawn_symbols(random, 5, 12);
  const std::vector<Symbols> targets = {variant, scrap};
  for (const Mode mode : {Mode::global, Mode::local}) {
    const Scoring scoring{.mode = mode, .match = 30, .mismatch = -30, .gap_open = 40, .gap_extend = 20};
    EXPECT_EQ(score_table(std::vector<Symbols>{tune}, targets, scoring),
              (std::vector{2300 * 30 - scoring.gap(200), score_pair(tune, scrap, scoring)}));
  }
}

TEST(ChordKey, FindsTheTonicAndFollowsTransposition) {
  EXPECT_EQ(key_of(std::vector<Symbol>{7, 0, 2, 16, 7}), 7);  // G C D Em G
  EXPECT_EQ(key_of(std::vector<Symbol>{21, 14, 4, 21}), 0);   // Am Dm E Am
  EXPECT_EQ(transposed(std::vector<Symbol>{0, 12, 23}, -1), (std::vector<Symbol>{11, 23, 22}));
  EXPECT_EQ(closest_transposition(std::vector<Symbol>{2, 7, 9, 23}, std::vector<Symbol>{5, 0, 5, 7, 21}), -2);
  Random random(2);
  for (int shift = 0; shift < 48; ++shift) {
    const auto chords = drawn_symbols(random, 3, 24);
    EXPECT_EQ(key_of(transposed(chords, shift)), (key_of(chords) + shift) % 12);
  }
}

}  // namespace
}  // namespace oddnote::align
