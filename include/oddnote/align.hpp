// The melodies or chord sequences of a label, laid side by side.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "oddnote/dataset.hpp"
#include "oddnote/options.hpp"
#include "oddnote/sequence.hpp"

namespace oddnote {

/// Stands in a row where it has no symbol.
inline constexpr Symbol kAlignmentGap = std::numeric_limits<Symbol>::min();

struct AlignOptions {
  Options reading;                   ///< repeat signs are always played out, as in a scan
  std::optional<std::string> label;  ///< the one to align; left empty, every label is
  std::string aligner = "mafft";     ///< or `progressive`
};

/// The items of one label that share an alphabet. Items with no label make a group too.
struct GroupAlignment {
  struct Member {
    std::string id;
    std::vector<Symbol> row;  ///< as long as `consensus`
    double agreement = 0;  ///< of the columns that it or the consensus fills, the share where they are equal
    int key_shift = 0;     ///< semitones by which its chords were moved to the first member's key
  };

  std::string label;
  Alphabet alphabet = Alphabet::tokens;
  std::vector<Member> members;    ///< by falling agreement
  std::vector<Symbol> consensus;  ///< each column's commonest symbol, or a gap if most members have one
};

struct Alignments {
  std::vector<GroupAlignment> groups;   ///< by label
  std::vector<std::string> vocabulary;  ///< the words of `Alphabet::tokens`
  std::vector<Finding> findings;        ///< about items that could not be read
  std::vector<std::string> notes;
};

/// Throws `Error` if no sequence has the label, or a group is too large to align.
Alignments align_groups(Dataset dataset, const AlignOptions& options = {});

/// Aligned FASTA, which `read_dataset` reads back. A consensus is an unlabelled record before its group.
/// Throws `Error` if the groups differ in alphabet.
std::string alignment_fasta(const Alignments& alignments, bool with_consensus = true);

}  // namespace oddnote
