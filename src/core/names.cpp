// The words that stand for enumerations and symbols in everything that oddnote writes.
#include <algorithm>
#include <array>

#include "oddnote/finding.hpp"
#include "oddnote/report.hpp"
#include "oddnote/sequence.hpp"

namespace oddnote {
namespace {

constexpr std::array kMediumNames = {"", "audio", "features", "melody", "chords", "tokens"};
constexpr std::array kRootNames = {"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"};
constexpr std::array kActionNames = {"keep", "drop", "relabel", "undo"};

template <class Enum, class Names>
std::optional<Enum> from_name(const Names& names, std::string_view name) {
  const auto* found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view action_name(Verdict::Action action) {
  return kActionNames.at(static_cast<std::size_t>(action));
}

std::optional<Verdict::Action> action_from_name(std::string_view name) {
  return from_name<Verdict::Action>(kActionNames, name);
}

std::optional<Medium> medium_from_name(std::string_view name) {
  return from_name<Medium>(kMediumNames, name);
}

std::string_view medium_name(Medium medium) { return kMediumNames.at(static_cast<std::size_t>(medium)); }

std::string symbol_name(Alphabet alphabet, Symbol symbol, std::span<const std::string> vocabulary) {
  if (alphabet == Alphabet::melody) return std::to_string(symbol);
  if (alphabet == Alphabet::tokens) return vocabulary[symbol];
  return std::string(kRootNames.at(symbol % 12)) + (symbol < 12 ? ":maj" : ":min");
}

}  // namespace oddnote
