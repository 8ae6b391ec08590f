#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "oddnote/sequence.hpp"

namespace oddnote::notation {

/// A gap in a row of an alignment.
inline constexpr Symbol kFastaGap = std::numeric_limits<Symbol>::min();

struct FastaRecord {
  std::string id;
  std::string label;
  std::vector<Symbol> row;  ///< symbols and gaps
};

/// A FASTA file: headers `>id label`, and one character for each symbol.
///
/// Steps from -11 to 11 are the letters A to W, and the chords from C major to B minor are A to X. The header
/// then ends in `[melody]` or `[chords]`, which aligners pass through. Without that, characters are tokens.
struct Fasta {
  Alphabet alphabet = Alphabet::tokens;
  std::vector<std::string> vocabulary;  ///< of `Alphabet::tokens`; sorted when read
  std::vector<FastaRecord> records;

  /// Whether a record has gaps, so that the rows are to be taken as alignments.
  bool has_gaps() const;
  /// A record without its gaps.
  Sequence sequence(const FastaRecord& record) const;
};

/// Whether an extension, in lower case and with its dot, is that of FASTA.
bool has_fasta_extension(std::string_view extension);

/// Whether the start of a file is a FASTA header.
bool looks_like_fasta(std::string_view first_bytes);

/// Throws `Error`, with the line.
Fasta read_fasta(std::string bytes);

/// Tokens that are single characters stand for themselves; others are lettered in the vocabulary's order.
/// Throws `Error` if there are more of them than printable characters.
std::string write_fasta(const Fasta& fasta);

}  // namespace oddnote::notation
