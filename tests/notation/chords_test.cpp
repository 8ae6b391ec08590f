#include <fmt/format.h>

#include "notation/chord.hpp"
#include "notation/fasta.hpp"
#include "notation/tokens.hpp"
#include "reading.hpp"

namespace oddnote::notation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string sheet(const std::string& text, const ReadOptions& options = {}) {
  return symbols_in(text, ".txt", options);
}

TEST(Chord, OneVocabulary) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> spellings = {
      {"F:maj",
       {"Fmaj7/C", "F:maj7/5", "FM7", "F△", "F6/9", "Fadd9", "Faug", "F+", "E#", "F:(1,5)", "F:min(*b3)"}},
      {"D:maj", {"Dsus", "(D)", "D7sus4", "D:sus4(b7)", "D/f#", "D/3", "Ebb"}},
      {"E:maj", {"E7(#9)", "E7-9", "E:7(#9)", "E5", "Fb"}},
      {"B:min", {"Bm7b5", "Bø", "B-7", "Bmi", "Bm(maj7)", "B:hdim7", "B:(b3,5)", "Cbm"}},
      {"C:min", {"C°", "Cdim7", "Co7", "CmM7", "C:minmaj7"}},
      {"A#:maj", {"B♭", "Bb", "A♯", "Bb5", "Bb*"}},
      {"C:maj", {"B#"}},
      {"D#:maj", {"Eb:(3,5,b7)"}}};
  for (const auto& [name, words] : spellings) {
    for (const std::string& word : words) {
      EXPECT_EQ(symbol_name(Alphabet::chords, parse_chord(word).value_or(6)), name) << word;
    }
  }
  for (const char* word : {"N", "X", "N.C.", "(NC)"}) EXPECT_EQ(parse_chord(word), kNoChord) << word;
  for (const char* word :
       {"", "Hmm", "Add", "Bad", "Ago", "Dame", "C/", "C:", "C7(", "am", "E-0", "Chorus"}) {
    EXPECT_EQ(parse_chord(word), std::nullopt) << word;
  }
}

TEST(Sheet, ChordsOnly) {
  const Piece piece = piece_in(
      "Tuning: E A D G B E\nF#m 244222\nBb  x 1 3 3 3 1\nD D U U D U\n"
      "[Intro] | G-D-Em | C* (D) | x2\n"
      "e|--0--2--|\nB|--1--3--|\nE-----3---\n"
      "[Verse]\nA5      N.C.    Bm (let ring)\n"
      "A boat went by\nAm I\nHmm\nGo\nA\n",
      ".txt");
  EXPECT_EQ(spelt(piece.sequence), "G:maj D:maj E:min C:maj D:maj A:maj B:min A:maj");
  EXPECT_THAT(piece.sequence.places, ElementsAre(5, 5, 5, 5, 5, 10, 10, 15));
  EXPECT_EQ(piece.sequence.place_unit, PlaceUnit::line);
  EXPECT_THAT(piece.notes, IsEmpty());
}

TEST(Sheet, AnUnknownTokenIsListedAndItsLineKept) {
  const Piece piece = piece_in("C G Qx7 Am\n", ".txt");
  EXPECT_EQ(spelt(piece.sequence), "C:maj G:maj A:min");
  EXPECT_THAT(piece.notes, has_note("\"Qx7\" (line 1)"));
  EXPECT_EQ(sheet("Am Em what\nA     dream\nAm I A\nI  AM\n"), "A:min E:min");
}

TEST(Sheet, ADashIsMinorOnlyWhereNothingElseIs) {
  EXPECT_EQ(sheet("| D-7 G7 | C A- |"), "D:min G:maj C:maj A:min");
  EXPECT_EQ(sheet("{Intro} G- D- Em"), "G:maj D:maj E:min");
}

TEST(Sheet, OtherNamingsAreReadAndNamed) {
  const Piece german = piece_in("E H7 Fis\nam Abend\nB F Es a\n", ".txt");
  EXPECT_EQ(spelt(german.sequence), "E:maj B:maj F#:maj A#:maj F:maj D#:maj A:min");
  EXPECT_THAT(german.notes, has_note("German"));
  const Piece solfege = piece_in("Do Re Mi\nLa casa\nLam Sib Sol7/Si\n", ".txt");
  EXPECT_EQ(spelt(solfege.sequence), "C:maj D:maj E:maj A:min A#:maj G:maj");
  EXPECT_THAT(solfege.notes, has_note("solfège"));
  EXPECT_EQ(sheet("B E\nHm\nLa La La La\n"), "B:maj E:maj");
}

TEST(Sheet, ChordsWithinTheLyrics) {
  EXPECT_EQ(sheet("[tab][ch]Am[/ch]  [ch]F[/ch]\nA word[/tab]\n"), "A:min F:maj");
  EXPECT_EQ(sheet("(C)Row a (G7)boat (a long way) (C)home\n"), "C:maj G:maj C:maj");
  EXPECT_EQ(sheet("[A]La-la-la la-la-la [E]la\n"), "A:maj E:maj");
}

TEST(Sheet, PastedMarkupTuningsAndDirectionsAreNoChords) {
  EXPECT_EQ(sheet("<pre><b>Am</b>  <b>B7</b><br>\nwords\n<b>E</b></pre>\n"), "A:min B:maj E:maj");
  EXPECT_EQ(sheet("E A D G B e\nTonalidad: D\nAm F\nD.C.\nG E D.C.\n"), "A:min F:maj G:maj E:maj");
}

TEST(Sheet, CyrillicLettersInChordNames) {
  EXPECT_EQ(sheet("\u0410m Dm \u04157\n\u0410 \u044F\n\u0412\n"), "A:min D:min E:maj");
}

TEST(Sheet, ChordPro) {
  const std::string song =
      "{title: A B C}\n# [F] was here\n{c: play [E] softly}\n{soc}\n[C]One [*loud] [G]two\n{eoc}\n"
      "{sot}\nD A\n{eot}\n[Am]Three [F]four x2\n{chorus}\n";
  EXPECT_EQ(symbols_in(song, ".cho"), "C:maj G:maj A:min F:maj");
  EXPECT_EQ(symbols_in(song, "", kPlayed), "C:maj G:maj A:min F:maj A:min F:maj C:maj G:maj");
  EXPECT_EQ(read_notation("{ns}\n" + song + "{new_song}\n" + song, ".cho", {}).size(), 2);
}

TEST(Sheet, BlanksWithinAChord) {
  EXPECT_EQ(sheet("[G]a [B min]b [D sus4]c [F# m7 b5]d"), "G:maj B:min D:maj F#:min");
  EXPECT_EQ(sheet("| G   B minor | D add9,  E m7/D | C / E\nA minor thing\nA mi me\n"),
            "G:maj B:min D:maj E:min C:maj E:maj");
  EXPECT_EQ(symbols_in("0 1 C major\n1 2 A min 0.9\n2 3 F 0.8\n", ".lab"), "C:maj A:min F:maj");
  EXPECT_EQ(symbols_in("0,1.5,D min\n1.5,2,G\n", ".lab"), "D:min G:maj");
}

TEST(Sheet, DutchNamesLeaveBAlone) {
  const Piece piece = piece_in("[Es]a [B]b [As]c [Asus4]d [Cism/Gis]e\n", ".cho");
  EXPECT_EQ(spelt(piece.sequence), "D#:maj B:maj G#:maj A:maj C#:min");
  EXPECT_THAT(piece.notes, has_note("Dutch"));
  EXPECT_EQ(sheet("F Bes B7\n"), "F:maj A#:maj B:maj");
  EXPECT_EQ(sheet("E B Cism\n"), "E:maj B:maj C#:min");
  EXPECT_EQ(sheet("Es B Gm\n"), "D#:maj A#:maj G:min");
  EXPECT_EQ(sheet("[Fis]a [H]b [B]c\n"), "F#:maj B:maj A#:maj");
}

TEST(Sheet, GridsHaveMarginsAndRepeats) {
  const std::string grid = "{sog}\nB |: C . G . | % . |1 Am~F . :|2 D . |. E is next\nF\n|S dn up |\n{eog}\n";
  EXPECT_EQ(symbols_in(grid, ".cho"), "C:maj G:maj C:maj G:maj A:min F:maj D:maj");
  EXPECT_EQ(symbols_in(grid, ".cho", kPlayed),
            "C:maj G:maj C:maj G:maj A:min F:maj C:maj G:maj C:maj G:maj D:maj");
  EXPECT_EQ(
      symbols_in("{start_of_grid 4x2}\n| C . | D G |\n| %% . | . . | % . |\n{end_of_grid}\nA E\n", ".cho"),
      "C:maj D:maj G:maj C:maj D:maj G:maj D:maj G:maj A:maj E:maj");
  EXPECT_THAT(refusal("{sog}\n| C G |" + times(40, " % % % |"), ".cho"), HasSubstr("over the limit"));
}

TEST(Sheet, OtherEnvironmentsAndMarkupHoldNoChords) {
  for (const std::string name : {"textblock", "svg", "ly", "abc", "tab-guitar"}) {
    EXPECT_EQ(symbols_in(fmt::format("{{start_of_{0}}}\n[F] G\n{{end_of_{0}}}\n", name) +
                             "[<span color=\"red\">Dm</span>]a [C]b\n",
                         ".cho"),
              "D:min C:maj");
  }
}

TEST(Sheet, TransposingWithinASongModulates) {
  EXPECT_EQ(
      symbols_in("{transpose: 5}\n[C]a\n{transpose: 2}\n[C]a\n{transpose -3}\n[Cm]a\n{transpose}\n[C]a\n",
                 ".cho"),
      "C:maj D:maj B:min D:maj");
  EXPECT_EQ(symbols_in("{soc}\n[C]a [Am]b\n{eoc}\n{transpose: +1}\n{chorus}\n", ".cho", kPlayed),
            "C:maj A:min C#:maj A#:min");
}

TEST(Lab, OnsetsAreToldByContent) {
  for (const char* text :
       {"0.000000 N\n0.512345 C\n2.25 Am\n", "0.512345: C\n2.25: Am\n", "0.512345,\"C\"\n2.25,\"Am\"\n"}) {
    const Sequence chords = piece_in(text, ".txt").sequence;
    EXPECT_EQ(spelt(chords), "C:maj A:min");
    EXPECT_THAT(chords.places, ElementsAre(0.512345F, 2.25F));
  }
  EXPECT_EQ(sheet("1.1 C G\n1.2 Am F\n"), "C:maj G:maj A:min F:maj");
  EXPECT_FALSE(looks_like_notation("id,label\n1,A\n2,B\n3,C\n4,A\n"));
}

TEST(Jams, NumbersThatOnlyPythonWrites) {
  const Piece piece = piece_in(R"({"file_metadata": {"title": "NaN", "duration": Infinity}, "annotations": [
      {"namespace": "chord", "data": [{"time": 0, "duration": NaN, "value": "C", "confidence": -Infinity},
                                      {"time": NaN, "value": "D"}, {"time": 2, "value": "G"}]}]})",
                               ".jams");
  EXPECT_EQ(spelt(piece.sequence), "C:maj G:maj");
  EXPECT_EQ(piece.title, "NaN");
  EXPECT_THAT(piece.notes, has_note("number 2"));
}

TEST(Jams, TheLayoutBeforeNamespaces) {
  const Piece piece = piece_in(R"({"beat": [{"data": [{"time": {"value": 1}}]}], "chord": [{"data": [
      {"start": {"value": 0}, "end": {"value": 1.5}, "label": {"value": "E:min", "confidence": 1}},
      {"start": {"value": 1.5}, "end": {"value": 4}, "label": {"value": "A"}}]}], "file_metadata": {"artist": "X"}})",
                               "");
  EXPECT_EQ(spelt(piece.sequence), "E:min A:maj");
  EXPECT_THAT(piece.sequence.durations, ElementsAre(1.5, 2.5));
  EXPECT_EQ(piece.tags, (Tags{{"artist", "X"}}));
}

TEST(Sheet, ACapoIsNotedAndTheChordsStayAsWritten) {
  const Piece piece = piece_in("Capo on 2nd fret\nG C D\n", ".txt");
  EXPECT_EQ(spelt(piece.sequence), "G:maj C:maj D:maj");
  EXPECT_THAT(piece.notes, has_note("capo: fret 2"));
}

TEST(Sheet, LyricsAloneAreRefused) {
  EXPECT_EQ(refusal("A song\nAm I here\n", ".txt"), "no line of chords was found");
}

TEST(Lab, GapsOverlapsAndSilence) {
  const Sequence chords =
      piece_in("0 1 N\n1.0 2.01 C:maj\n2 3 C:7\n3.001 4 X\n4\t6.5\tA:min/b3\n6.5 9 N", ".lab").sequence;
  EXPECT_EQ(spelt(chords), "C:maj A:min");
  EXPECT_THAT(chords.places, ElementsAre(1, 4));
  EXPECT_THAT(chords.durations, ElementsAre(3, 2.5));
  EXPECT_EQ(chords.place_unit, PlaceUnit::second);
}

TEST(Lab, AsSpreadsheetsSaveIt) {
  for (const char* text :
       {"start,end,chord\n0,1.5,C\n1.5,2,\"D:(b3,5)\"\n", "0;1,5;C\r\n1,5;2;Dm\r\n", "1.5 Dm\n0 C\n"}) {
    const Sequence chords = piece_in(text, ".lab").sequence;
    EXPECT_EQ(spelt(chords), "C:maj D:min") << text;
    EXPECT_THAT(chords.places, ElementsAre(0, 1.5)) << text;
  }
}

TEST(Lab, ThousandsSeparators) {
  EXPECT_THAT(piece_in("0\t1,200.5\tC\n1.200,5\t1.300,0\tG\n", ".lab").sequence.places,
              ElementsAre(0, 1200.5));
}

TEST(Lab, OtherAnnotationsAreRefused) {
  EXPECT_THAT(refusal("0 5 intro\n5 9 verse\n9 12 A\n", ".lab"), HasSubstr("not chords, such as \"intro\""));
}

TEST(Jams, APieceForEachChordAnnotation) {
  const auto pieces = read_notation(R"({"annotations": [
      {"namespace": "beat", "data": [{"time": 0, "duration": 0, "value": 1}]},
      {"namespace": "chord", "data": [{"time": 2, "duration": 1, "value": "G:7"}, {"time": 0, "duration": 2, "value": "C"}]},
      {"namespace": "chord_harte", "data": {"time": [0, 1, 2], "duration": [1, 1, 1], "value": ["N", "A:min", "F"]}},
      {"namespace": "chord", "data": []}]})",
                                    ".json", {});
  ASSERT_EQ(pieces.size(), 3);
  EXPECT_EQ(spelt(pieces[0].sequence), "C:maj G:maj");
  EXPECT_EQ(spelt(pieces[1].sequence), "A:min F:maj");
  EXPECT_EQ(pieces[2].error, "the annotation holds no chords");
  EXPECT_EQ(refusal("{\"annotations\": [}", ".jams"), "byte 18: malformed JSON");
}

TokenColumn column_of(const std::vector<std::string_view>& cells) { return read_token_column(cells); }

TEST(Tokens, StepsWithOneStray) {
  const TokenColumn column = column_of({"+14 -12 2.0 -1 0 1 2 3", "2 ? -2 5 1 1 1 1 1 1 1 1", "oops", ""});
  EXPECT_EQ(column.alphabet, Alphabet::melody);
  EXPECT_EQ(spelt(column.rows[0].sequence), "2 0 2 -1 0 1 2 3");
  EXPECT_EQ(column.rows[1].sequence.symbols.size(), 11);
  EXPECT_THAT(column.rows[1].notes, has_note("\"?\""));
  EXPECT_THAT(column.rows[2].error, HasSubstr("most of its words"));
  EXPECT_THAT(column.rows[3].error, IsEmpty());
}

TEST(Tokens, PitchesBecomeSteps) {
  for (const char* cell : {"62 64 59 74", "[62, 64, 59, 74]", "62,64,59,74", "D4 E4 B3 D5"}) {
    const TokenColumn column = column_of({cell});
    EXPECT_EQ(spelt(column.rows[0].sequence), "2 -5 3") << cell;
    EXPECT_EQ(column.rows[0].sequence.first_pitch, 62);
    EXPECT_THAT(column.notes, has_note("compared by their steps"));
  }
}

TEST(Tokens, ChordsInAnySpelling) {
  EXPECT_EQ(spelt(column_of({"C C:7 N Cmaj7 Am X Bb:(3,5)"}).rows[0].sequence), "C:maj A:min A#:maj");
  EXPECT_EQ(spelt(column_of({"G7 C6 E5"}).rows[0].sequence), "G:maj C:maj E:maj");
  EXPECT_EQ(spelt(column_of({"Em H7 B"}).rows[0].sequence), "E:min B:maj A#:maj");
}

TEST(Tokens, OtherWordsAreNumberedWhateverTheRowOrder) {
  for (const char* cell : {"C A A B", "CAABAAAA", "up down down long-and-level", "7 0 0 3"}) {
    const TokenColumn column = column_of({cell});
    EXPECT_EQ(column.alphabet, Alphabet::tokens) << cell;
    EXPECT_THAT(std::span(column.rows[0].sequence.symbols).first(4), ElementsAre(2, 0, 0, 1)) << cell;
  }
  EXPECT_EQ(column_of({"z y", "x"}).vocabulary, column_of({"x", "z y"}).vocabulary);
  EXPECT_EQ(column_of({"a-long-word b-long-word"}).vocabulary.size(), 2);
}

TEST(FastaFile, EverySymbolAndNameSurvivesTheRoundTrip) {
  for (const auto& [alphabet, first, last] :
       {std::tuple{Alphabet::melody, -11, 11}, {Alphabet::chords, 0, 23}}) {
    Fasta fasta{.alphabet = alphabet, .records = {{"a b%20\n.mid", "two words [melody]", {kFastaGap}}}};
    for (Symbol symbol = first; symbol <= last; ++symbol) fasta.records[0].row.push_back(symbol);
    const Fasta back = read_fasta(write_fasta(fasta));
    EXPECT_EQ(back.alphabet, alphabet);
    EXPECT_EQ(back.records.at(0).id, fasta.records[0].id);
    EXPECT_EQ(back.records[0].label, fasta.records[0].label);
    EXPECT_EQ(back.records[0].row, fasta.records[0].row);
  }
}

TEST(FastaFile, PlainLettersAreTokens) {
  const Fasta fasta = read_fasta(";made up\r\n>one first family\r\nT-a\r\nT\r\n\r\n>two\r\nC.aa\r\n");
  EXPECT_THAT(fasta.vocabulary, ElementsAre("C", "T", "a"));
  EXPECT_EQ(fasta.records.at(0).label, "first family");
  EXPECT_TRUE(fasta.has_gaps());
  EXPECT_THAT(fasta.sequence(fasta.records[0]).symbols, ElementsAre(1, 2, 1));
  EXPECT_EQ(write_fasta(fasta), ">one first family\nT-aT\n>two\nC-aa\n");
}

TEST(FastaFile, Refusals) {
  for (const char* text : {"", "ABC\n", ">a [melody]\nAZ\n", ">a [melody]\nA\n>b\nA\n"}) {
    EXPECT_THROW(read_fasta(text), Error) << text;
  }
  EXPECT_THROW(write_fasta({.vocabulary = std::vector<std::string>(100, "word")}), Error);
}

}  // namespace
}  // namespace oddnote::notation
