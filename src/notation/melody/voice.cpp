#include "notation/melody/voice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/text.hpp"
#include "notation/cursor.hpp"
#include "notation/melody/metre.hpp"
#include "notation/pitch.hpp"
#include "oddnote/error.hpp"

namespace oddnote::notation {
namespace {

// A voice, reduced to its top line.
struct Candidate {
  const Voice* voice;
  std::vector<SoundingNote> line;
  double bars = 0;  // in which it plays
};

// The highest note of each chord, without the notes that begin under a held one.
std::vector<SoundingNote> top_line(std::vector<SoundingNote>& notes) {
  constexpr double kLegato = 1.0 / 3;   // of the shorter note: less overlap is one line, played smoothly
  constexpr double kChordSpread = 0.1;  // quarter notes between the notes of a chord played by hand
  std::ranges::stable_sort(notes, {}, &SoundingNote::onset);
  std::vector<SoundingNote> line;
  for (const SoundingNote& note : notes) {
    if (line.empty()) {
      line.push_back(note);
      continue;
    }
    SoundingNote& last = line.back();
    const double delay = note.onset - last.onset;
    const bool overlaps = last.length - delay > kLegato * std::min(last.length, note.length) + kSameTime;
    if (delay < kSameTime || (overlaps && delay < kChordSpread)) {
      if (note.pitch > last.pitch) last = note;
    } else if (!overlaps || note.pitch >= last.pitch) {
      line.push_back(note);
    }
  }
  return line;
}

double bars_played(const std::vector<SoundingNote>& line) {
  double bars = 1;
  for (std::size_t i = 1; i < line.size(); ++i) bars += line[i].bar != line[i - 1].bar ? 1 : 0;
  return bars;
}

// How much like the tune a voice is, in semitones: its mean pitch, with bonuses and penalties.
double merit(const Candidate& candidate, double most_bars, bool topmost) {
  constexpr double kTopmost = 3;   // settles it between two voices of one range
  constexpr double kNamed = 24;    // a bass singer outranks the piano's right hand
  constexpr double kSung = 6;      // further down, since hymns print their words under the alto
  constexpr double kChordal = 12;  // for a voice whose notes all lie in chords
  constexpr double kAbsent = 60;   // for each share of the bars by which a voice falls short of half of them
  const auto size = static_cast<double>(candidate.line.size());
  double merit = topmost ? kTopmost : 0;
  for (const SoundingNote& note : candidate.line) merit += note.pitch / size;
  const Role role = candidate.voice->role;
  if (role == Role::sung) merit += topmost ? kNamed : kSung;
  if (role == Role::melody) merit += kNamed;
  if (role == Role::accompaniment) merit -= kNamed;
  merit -= kChordal * std::min(1.0, (static_cast<double>(candidate.voice->notes.size()) / size - 1) / 2);
  return merit - kAbsent * std::max(0.0, 0.5 - candidate.bars / most_bars);
}

const Candidate& likeliest(const std::vector<Candidate>& candidates) {
  const double most_bars = std::ranges::max_element(candidates, {}, &Candidate::bars)->bars;
  std::vector<double> merits;
  merits.reserve(candidates.size());
  for (const Candidate& candidate : candidates) merits.push_back(merit(candidate, most_bars, merits.empty()));
  return candidates[std::ranges::max_element(merits) - merits.begin()];
}

Sequence steps_of(const std::vector<SoundingNote>& line) {
  constexpr float kUnmetredAccent = 0.25F;  // for a free passage in a piece that has a metre elsewhere
  const int first = line.front().pitch;
  Sequence sequence{
      .alphabet = Alphabet::melody,
      .first_pitch = first >= 0 && first <= kHighestPitch ? first : kMiddleC + pitch_class(first)};
  const bool metred = std::ranges::any_of(line, [](const SoundingNote& note) { return note.accent > 0; });
  for (std::size_t i = 1; i < line.size(); ++i) {
    const SoundingNote& note = line[i];
    sequence.symbols.push_back(step_symbol(note.pitch - line[i - 1].pitch));
    sequence.durations.push_back(
        static_cast<float>(i + 1 < line.size() ? line[i + 1].onset - note.onset : note.length));
    sequence.places.push_back(note.bar);
    if (metred) sequence.accents.push_back(note.accent > 0 ? note.accent : kUnmetredAccent);
  }
  return sequence;
}

std::string listed(const std::set<int>& numbers) {
  std::string list;
  for (const int number : numbers) list += fmt::format("{}{}", list.empty() ? "" : ", ", number);
  return list;
}

}  // namespace

Role role_by_name(std::string_view name) {
  const std::string lower = io::lower(name);
  const auto says = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return contains(lower, word); });
  };
  if (says({"chord", "accomp", "backing", "counter", "descant", "drum", "percussion"}))
    return Role::accompaniment;
  return says({"melod", "vocal"}) ? Role::melody : Role::unknown;
}

Piece melody_of(std::vector<Voice> voices, std::optional<int> track, std::string_view noun,
                const Remarks& remarks) {
  std::set<int> numbers;
  std::vector<Candidate> candidates;
  for (Voice& voice : voices) {
    auto line = top_line(voice.notes);
    if (line.size() < 2) continue;
    numbers.insert(voice.number);
    const double bars = bars_played(line);
    if (!track || track == voice.number) candidates.push_back({&voice, std::move(line), bars});
  }
  Piece piece{.notes = remarks.lines()};
  if (numbers.empty()) {
    throw Error("no melody: fewer than two pitched notes" +
                (piece.notes.empty() ? "" : "; " + piece.notes.front()));
  }
  if (candidates.empty()) {
    throw Error(
        fmt::format("no melody in {} {}; the choices are {}", noun, track.value_or(0), listed(numbers)));
  }
  const Candidate& chosen = likeliest(candidates);
  piece.sequence = steps_of(chosen.line);
  if (!track && numbers.size() > 1) {
    piece.notes.push_back(
        fmt::format("the melody is taken from {} {} (of {})", noun, chosen.voice->number, listed(numbers)));
  }
  return piece;
}

}  // namespace oddnote::notation
