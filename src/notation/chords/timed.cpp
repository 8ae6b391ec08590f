#include "notation/chords/timed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "notation/limits.hpp"
#include "oddnote/error.hpp"

namespace oddnote::notation {

Piece timed_chords(std::vector<TimedLabel> labels, Remarks remarks) {
  constexpr double kMaxSeconds = 1e9;
  check_limit(labels.size(), kMaxEvents, "chords");
  const auto impossible = [](double time) { return !(std::abs(time) < kMaxSeconds); };
  if (std::erase_if(labels, [&](const TimedLabel& label) {
        return impossible(label.start) || impossible(label.end.value_or(0));
      }) > 0) {
    remarks.add("labels with impossible times were skipped");
  }
  std::ranges::stable_sort(labels, {}, &TimedLabel::start);

  Sequence sequence{.alphabet = Alphabet::chords, .place_unit = PlaceUnit::second};
  std::vector<std::string_view> unknown;
  double end = 0;
  for (const TimedLabel& label : labels) {
    const auto chord = parse_chord(label.label);
    if (!chord) {
      unknown.push_back(label.label);
      remarks.add("unknown chords were skipped",
                  fmt::format("{} ({:.1f} s)", excerpt(label.label), label.start));
    }
    if (!chord || *chord == kNoChord) continue;
    end = label.end.value_or(label.start);
    if (!sequence.symbols.empty() && sequence.symbols.back() == *chord) continue;
    sequence.symbols.push_back(*chord);
    sequence.places.push_back(static_cast<float>(label.start));
  }
  if (2 * unknown.size() > labels.size()) {
    throw Error(fmt::format("most labels are not chords, such as {}", excerpt(unknown.front())));
  }
  if (sequence.symbols.empty()) throw Error("the annotation holds no chords");
  for (std::size_t i = 0; i < sequence.places.size(); ++i) {
    const float next = i + 1 < sequence.places.size() ? sequence.places[i + 1] : static_cast<float>(end);
    sequence.durations.push_back(std::max(0.0F, next - sequence.places[i]));
  }
  return {.sequence = std::move(sequence), .notes = remarks.lines()};
}

}  // namespace oddnote::notation
