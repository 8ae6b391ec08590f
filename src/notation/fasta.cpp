#include "notation/fasta.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <iterator>

#include "io/text.hpp"
#include "notation/cursor.hpp"
#include "notation/remarks.hpp"
#include "oddnote/error.hpp"

namespace oddnote::notation {
namespace {

// Printable ASCII without the gaps (- .), the comment (;) and what `mafft --text` reserves (< = >).
constexpr std::string_view kFastaLetters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789!\"#$%&'()*+,/:?@[\\]^_`{|}~";
constexpr std::array<std::string_view, 3> kAlphabetTags = {" [melody]", " [chords]", ""};

// The characters that an alphabet is written in, and the symbol of the first.
struct Lettering {
  std::string letters;
  Symbol first = 0;
};

Lettering lettering_of(const Fasta& fasta) {
  if (fasta.alphabet == Alphabet::melody) return {std::string(kFastaLetters.substr(0, 23)), -11};
  if (fasta.alphabet == Alphabet::chords) return {std::string(kFastaLetters.substr(0, 24))};
  std::string own;
  for (const std::string& word : fasta.vocabulary) {
    if (word.size() == 1 && contains(kFastaLetters, word)) own += word;
  }
  if (own.size() == fasta.vocabulary.size()) return {own};
  if (fasta.vocabulary.size() > kFastaLetters.size()) {
    throw Error(fmt::format("FASTA has characters for {} different tokens, not {}", kFastaLetters.size(),
                            fasta.vocabulary.size()));
  }
  return {std::string(kFastaLetters)};
}

// Control characters and those of `reserved` as %XX, so that a header splits where it was joined.
std::string percent_encoded(std::string_view text, std::string_view reserved) {
  std::string result;
  for (const unsigned char c : text) {
    result += c < ' ' || is_one_of(c, reserved) ? fmt::format("%{:02X}", c) : std::string(1, c);
  }
  return result;
}

std::string percent_decoded(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const std::string_view digits = text.substr(at + 1, 2);
    const bool escape = text[at] == '%' && digits.size() == 2 &&
                        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end() &&
                        (byte < ' ' || is_one_of(byte, " %["));
    result += escape ? static_cast<char>(byte) : text[at];
    if (escape) at += digits.size();
  }
  return result;
}

void add_fasta_record(Fasta& fasta, std::string_view header, std::size_t line) {
  const auto* tag = std::ranges::find_if(kAlphabetTags, [&](auto end) { return header.ends_with(end); });
  const auto alphabet = static_cast<Alphabet>(tag - kAlphabetTags.begin());
  if (!fasta.records.empty() && alphabet != fasta.alphabet) {
    throw Error(fmt::format("line {}: all headers must end in [melody], or all in [chords], or none", line));
  }
  fasta.alphabet = alphabet;
  header = io::trim(header.substr(0, header.size() - tag->size()));
  const std::string_view id = header.substr(0, header.find_first_of(" \t"));
  fasta.records.push_back({percent_decoded(id), percent_decoded(io::trim(header.substr(id.size())))});
}

// Appends the characters themselves; they become symbols once the vocabulary is known.
void add_fasta_letters(Fasta& fasta, std::string_view text, std::size_t line) {
  if (fasta.records.empty())
    throw Error(fmt::format("line {}: FASTA starts with a line \">id label\"", line));
  const bool any = fasta.alphabet == Alphabet::tokens;
  const char last = any ? '~' : lettering_of(fasta).letters.back();
  for (std::size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    if (c == ' ' || c == '\t') continue;
    if (!any && is_lower(c)) c = static_cast<char>(c - 'a' + 'A');  // aligners change case
    const bool gap = c == '-' || c == '.';
    if (!gap && (c < (any ? '!' : 'A') || c > last)) {
      throw Error(
          fmt::format("line {}: a character that is not a symbol, at {}", line, excerpt(text.substr(at))));
    }
    fasta.records.back().row.push_back(gap ? kFastaGap : c);
  }
}

void number_fasta_letters(Fasta& fasta) {
  std::array<bool, 128> used{};
  for (const FastaRecord& record : fasta.records) {
    for (const Symbol letter : record.row) used[std::max(letter, 0)] = true;
  }
  std::array<Symbol, 128> symbols{};
  const Symbol first = lettering_of(fasta).first;
  for (int letter = '!'; letter <= '~'; ++letter) {
    const bool token = fasta.alphabet == Alphabet::tokens;
    symbols[letter] = token ? static_cast<Symbol>(fasta.vocabulary.size()) : first + letter - 'A';
    if (token && used[letter]) fasta.vocabulary.emplace_back(1, static_cast<char>(letter));
  }
  for (FastaRecord& record : fasta.records) {
    for (Symbol& letter : record.row) letter = letter == kFastaGap ? kFastaGap : symbols[letter];
  }
}

}  // namespace

bool Fasta::has_gaps() const {
  return std::ranges::any_of(
      records, [](const auto& record) { return std::ranges::count(record.row, kFastaGap) > 0; });
}

Sequence Fasta::sequence(const FastaRecord& record) const {
  Sequence result{.alphabet = alphabet};
  std::ranges::remove_copy(record.row, std::back_inserter(result.symbols), kFastaGap);
  return result;
}

bool has_fasta_extension(std::string_view extension) {
  constexpr std::array<std::string_view, 6> kExtensions = {".fasta", ".fa", ".fas", ".afa", ".mfa", ".faa"};
  return std::ranges::count(kExtensions, extension) > 0;
}

bool looks_like_fasta(std::string_view first_bytes) {
  return io::trim(io::decode_text(std::string(first_bytes))).starts_with('>');
}

Fasta read_fasta(std::string bytes) {
  const std::string text = io::decode_text(std::move(bytes));
  Fasta fasta;
  std::size_t number = 0;
  for (std::string_view line : io::split_lines(text)) {
    ++number;
    line = io::trim(line);
    if (line.starts_with('>')) {
      add_fasta_record(fasta, line.substr(1), number);
    } else if (!line.empty() && !line.starts_with(';')) {
      add_fasta_letters(fasta, line, number);
    }
  }
  if (fasta.records.empty()) throw Error("the file holds no FASTA record");
  number_fasta_letters(fasta);
  return fasta;
}

std::string write_fasta(const Fasta& fasta) {
  const Lettering lettering = lettering_of(fasta);
  std::string text;
  for (const FastaRecord& record : fasta.records) {
    text += '>' + percent_encoded(record.id, " %[");
    if (!record.label.empty()) text += ' ' + percent_encoded(record.label, "%[");
    text += kAlphabetTags.at(static_cast<std::size_t>(fasta.alphabet));
    text += '\n';
    for (const Symbol symbol : record.row) {
      text += symbol == kFastaGap ? '-' : lettering.letters.at(symbol - lettering.first);
    }
    text += '\n';
  }
  return text;
}

}  // namespace oddnote::notation
