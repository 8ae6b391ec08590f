#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "notation/melody/voice.hpp"
#include "notation/midi/events.hpp"
#include "notation/readers.hpp"

namespace oddnote::notation {
namespace {

constexpr int kDrumChannel = 9;  // the tenth

// Bars and accents by arithmetic on the time signatures, so that a long silence costs nothing.
class BarGrid {
 public:
  BarGrid(std::span<const MidiTrack> tracks, double ticks_per_quarter)
      : ticks_per_quarter_(ticks_per_quarter) {
    std::map<std::uint64_t, Metre> changes;
    for (const MidiTrack& track : tracks) {
      for (const MidiMetre& change : track.metres) changes[change.tick] = change.metre;
    }
    for (const auto& [tick, metre] : changes) {
      const double start = quarters(tick);
      const Region& last = regions_.back();
      regions_.push_back(
          {start, last.first_bar + std::ceil((start - last.start) / last.bar_length() - kSameTime), metre});
    }
  }

  SoundingNote place(const MidiNote& note) const {
    constexpr double kEarly = 0.04;  // quarter notes by which a player may anticipate the downbeat
    const double onset = quarters(note.tick);
    const Region& region = *std::prev(std::ranges::upper_bound(regions_, onset, {}, &Region::start));
    const double offset = onset - region.start;
    return {onset, quarters(note.ticks), note.pitch, region.metre.accent(offset),
            static_cast<float>(region.first_bar + std::floor((offset + kEarly) / region.bar_length()))};
  }

 private:
  struct Region {
    double start = 0;
    double first_bar = 1;
    Metre metre;
    double bar_length() const { return metre.known() ? metre.bar_length() : 4; }
  };
  double quarters(std::uint64_t ticks) const { return static_cast<double>(ticks) / ticks_per_quarter_; }

  double ticks_per_quarter_;
  std::vector<Region> regions_ = {Region{}};
};

// A voice for each channel of a track. In a file of one track, voices are numbered by channel.
void add_channels(const MidiTrack& track, std::optional<int> number, const BarGrid& grid,
                  std::vector<Voice>& voices) {
  std::map<int, Voice> channels;
  for (const MidiNote& note : track.notes) {
    if (note.channel != kDrumChannel) channels[note.channel].notes.push_back(grid.place(note));
  }
  for (auto& [channel, voice] : channels) {
    voice.number = number.value_or(channel + 1);
    if (channels.size() == 1) voice.role = track.has_lyrics ? Role::melody : role_by_name(track.name);
    if ((track.unpitched >> channel & 1) != 0) voice.role = Role::accompaniment;
    voices.push_back(std::move(voice));
  }
}

Piece midi_melody(std::span<const MidiTrack> tracks, double ticks_per_quarter, std::optional<int> wanted,
                  Remarks remarks) {
  const BarGrid grid(tracks, ticks_per_quarter);
  const bool by_channel = tracks.size() == 1;
  std::vector<Voice> voices;
  for (std::size_t index = 0; index < tracks.size(); ++index) {
    add_channels(tracks[index], by_channel ? std::nullopt : std::optional<int>(index + 1), grid, voices);
  }
  if (voices.empty() &&
      std::ranges::any_of(tracks, [](const MidiTrack& track) { return !track.notes.empty(); })) {
    remarks.add("there are only drums");
  }
  if (by_channel && wanted == 1 && voices.size() == 1) wanted.reset();  // the only track, on whatever channel
  return melody_of(std::move(voices), wanted, by_channel ? "channel" : "track", remarks);
}

}  // namespace

std::vector<Piece> read_midi(std::string_view bytes, const ReadOptions& options) {
  Remarks remarks;
  const MidiFile midi = parse_midi(bytes, remarks);
  const std::span<const MidiTrack> tracks = midi.tracks;
  const bool separate_pieces = midi.format == 2 && !options.track;
  return read_each(separate_pieces ? tracks.size() : 1, [&](std::size_t index) {
    return midi_melody(separate_pieces ? tracks.subspan(index, 1) : tracks, midi.ticks_per_quarter,
                       options.track, remarks);
  });
}

}  // namespace oddnote::notation
