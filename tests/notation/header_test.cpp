#include "notation/reading.hpp"

namespace oddnote::notation {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Pair;

TEST(Header, AnAbcTuneInheritsTheFieldsOfItsBook) {
  const auto tunes =
      read_notation("R:reel\n\nX:1\nT:One\nT:Alias\nK:D\nDEF\n\nX:2\nT:Two\nR:jig\nK:G\nGAB\n", ".abc", {});
  EXPECT_EQ(tunes[0].title, "One");
  EXPECT_THAT(tunes[0].tags, Contains(Pair("R", "reel")));
  EXPECT_THAT(tunes[1].tags, ElementsAre(Pair("X", "2"), Pair("T", "Two"), Pair("R", "jig"), Pair("K", "G")));
}

TEST(Header, KernRecordsStayWithTheirScore) {
  const std::string notes = "**kern\n4c\n4d\n*-\n";
  const auto scores =
      read_notation("!!!OTL@@DE: Eins\n" + notes + "!!!ARE: Tirol\n!!!OTL: Zwei\n" + notes, ".krn", {});
  EXPECT_THAT(scores[0].tags, ElementsAre(Pair("OTL", "Eins"), Pair("ARE", "Tirol")));
  EXPECT_EQ(scores[1].title, "Zwei");
}

TEST(Header, MusicXmlAndChordPro) {
  const std::string note =
      "<note><pitch><step>C</step><octave>4</octave></pitch><duration>1</duration></note>";
  const Piece score = piece_in(
      "<score-partwise><movement-title>Air</movement-title><identification><creator type='composer'>Anna"
      "</creator></identification><part><measure>" +
          note + note + "</measure></part></score-partwise>",
      ".xml");
  EXPECT_EQ(score.title, "Air");
  EXPECT_THAT(score.tags, Contains(Pair("composer", "Anna")));
  const Piece sheet = piece_in("{t: Song}\n{Artist: Band}\n{meta: genre folk rock}\n[C]la [G]la\n", ".cho");
  EXPECT_EQ(sheet.title, "Song");
  EXPECT_THAT(sheet.tags,
              ElementsAre(Pair("title", "Song"), Pair("artist", "Band"), Pair("genre", "folk rock")));
}

}  // namespace
}  // namespace oddnote::notation
