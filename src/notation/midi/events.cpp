#include "notation/midi/events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "notation/cursor.hpp"
#include "notation/limits.hpp"
#include "oddnote/error.hpp"

namespace oddnote::notation {
namespace {

constexpr std::size_t kMidiChannels = 16;
constexpr std::size_t kMidiPitches = 128;

std::uint32_t big_endian(std::string_view bytes) {
  std::uint32_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

class TrackParser {
 public:
  /// `file` is for the byte positions in remarks; `events` counts the notes and metres of all tracks.
  TrackParser(std::string_view chunk, std::string_view file, std::size_t& events, Remarks& remarks)
      : bytes_(chunk), file_(file), events_(events), remarks_(remarks) {}

  MidiTrack parse() {
    while (!bytes_.done() && !ended_) {
      tick_ += variable_number();
      read_event();
    }
    return std::move(track_);
  }

 private:
  void remark(std::string_view what) {
    remarks_.add(what, fmt::format("byte {}", bytes_.rest().data() - file_.data()));
  }

  std::uint8_t byte() {
    if (bytes_.done() && !ended_) {
      remark("a track ends in the middle of an event");
      ended_ = true;
    }
    return static_cast<std::uint8_t>(bytes_.next());
  }

  std::uint32_t variable_number() {
    std::uint32_t value = 0;
    for (int count = 0; count < 4; ++count) {
      const std::uint8_t part = byte();
      value = value << 7 | (part & 0x7F);
      if (part < 0x80) break;
    }
    return value;
  }

  std::uint8_t data_byte() {
    const std::uint8_t value = byte();
    if (value >= 0x80) remark("data bytes over 127");
    return value;
  }

  void read_event() {
    const bool has_status = (bytes_.peek() & 0x80) != 0;
    const std::uint8_t status = has_status ? byte() : running_status_;
    if (status == 0xFF) {
      const std::uint8_t type = byte();
      read_meta(type, bytes_.take(variable_number()));
    } else if (status == 0xF0 || status == 0xF7) {
      bytes_.take(variable_number());
    } else if (status > 0xF0) {
      remark("system messages that do not belong in a file were skipped");
      bytes_.take(status == 0xF2 ? 2 : status == 0xF1 || status == 0xF3 ? 1 : 0);
    } else if (status >= 0x80) {
      running_status_ = status;  // kept across meta events, as players do
      read_channel_message(status >> 4, status & 0x0F);
    } else {
      remark("data bytes with no status were skipped");
      byte();
    }
  }

  void read_meta(std::uint8_t type, std::string_view data) {
    constexpr int kMaxUnitPower = 8;
    constexpr std::size_t kMaxName = 100;
    if (type == 0x03 && track_.name.empty()) track_.name = data.substr(0, kMaxName);
    if (type == 0x05) track_.has_lyrics = true;
    if (type == 0x2F) ended_ = true;
    if (type == 0x51 && track_.tempo == 0) track_.tempo = big_endian(data.substr(0, 3));
    if (data.size() < 2) return;
    const std::uint8_t second = data[1];
    if (type == 0x59 && (std::abs(static_cast<std::int8_t>(data[0])) > 7 || second > 1)) {
      remark("impossible key signatures were ignored");
    }
    if (type != 0x58) return;
    if (data[0] == 0 || second > kMaxUnitPower) return remark("impossible time signatures were ignored");
    check_limit(++events_, kMaxEvents, "notes and bars");
    track_.metres.push_back({tick_, {static_cast<std::uint8_t>(data[0]), 1 << second}});
  }

  void read_channel_message(int kind, std::uint8_t channel) {
    constexpr int kFirstUnpitchedProgram = 115;  // General MIDI: woodblock, drums, then sound effects
    const std::uint8_t first = data_byte();
    const std::uint8_t second = kind == 0xC || kind == 0xD ? 0 : data_byte();
    if (kind == 0xC && first >= kFirstUnpitchedProgram) track_.unpitched |= 1U << channel;
    if (kind > 0x9 || first >= kMidiPitches || ended_) return;
    std::uint32_t& open = open_notes_[channel * kMidiPitches + first];
    // A release at the very tick of an onset belongs to the note before, which that onset has ended.
    if (open != 0 && track_.notes[open - 1].tick < tick_) {
      track_.notes[open - 1].ticks = tick_ - track_.notes[open - 1].tick;
      open = 0;
    }
    if (kind == 0x8 || second == 0) return;
    check_limit(++events_, kMaxEvents, "notes and bars");
    track_.notes.push_back({.tick = tick_, .channel = channel, .pitch = first});
    open = static_cast<std::uint32_t>(track_.notes.size());
  }

  Cursor bytes_;
  std::string_view file_;
  std::size_t& events_;
  Remarks& remarks_;
  MidiTrack track_;
  std::uint64_t tick_ = 0;
  std::uint8_t running_status_ = 0;
  bool ended_ = false;
  std::array<std::uint32_t, kMidiChannels * kMidiPitches> open_notes_{};  // one more than the note's index
};

// SMPTE time counts seconds, which the first tempo turns into quarter notes.
double ticks_per_quarter(std::uint32_t division, const std::vector<MidiTrack>& tracks) {
  constexpr double kDefaultTempo = 500'000;
  if (division < 0x8000) return division;
  const int frames = 256 - static_cast<int>(division >> 8);
  const auto timed = std::ranges::find_if(tracks, [](const MidiTrack& track) { return track.tempo > 0; });
  const double seconds = (timed == tracks.end() ? kDefaultTempo : timed->tempo) / 1e6;
  return (frames == 29 ? 29.97 : frames) * (division & 0xFF) * seconds;
}

}  // namespace

std::optional<std::size_t> find_midi_header(std::string_view bytes) {
  constexpr std::size_t kLongestWrapper = 256;
  const std::size_t at = bytes.substr(0, kLongestWrapper).find(std::string_view("MThd\0\0", 6));
  return at == std::string_view::npos ? std::nullopt : std::optional(at);
}

MidiFile parse_midi(std::string_view bytes, Remarks& remarks) {
  constexpr std::size_t kChunkHead = 8;
  const auto start = find_midi_header(bytes);
  if (!start) throw Error("byte 0: not a MIDI file, which starts with MThd");
  Cursor file(bytes.substr(*start + 4));
  const std::string_view header = file.take(big_endian(file.take(4)));
  if (header.size() < 6) throw Error(fmt::format("byte {}: the MIDI header is cut short", *start));

  MidiFile midi{.format = static_cast<int>(big_endian(header.substr(0, 2)))};
  std::size_t events = 0;
  while (file.rest().size() >= kChunkHead) {
    const bool is_track = file.take(4) == "MTrk";
    const std::size_t size = big_endian(file.take(4));
    const std::string_view chunk = file.take(size);
    if (!is_track) continue;
    if (chunk.size() < size) remarks.add("the file is cut short", fmt::format("byte {}", bytes.size()));
    midi.tracks.push_back(TrackParser(chunk, bytes, events, remarks).parse());
    check_limit(midi.tracks.size(), kMaxVoices, "tracks");
  }
  if (midi.tracks.empty())
    throw Error(fmt::format("byte {}: the file ends before any MIDI track", bytes.size()));
  if (midi.tracks.size() < big_endian(header.substr(2, 2)))
    remarks.add("there are fewer tracks than the header says");
  midi.ticks_per_quarter = ticks_per_quarter(big_endian(header.substr(4, 2)), midi.tracks);
  if (midi.ticks_per_quarter == 0)
    throw Error(fmt::format("byte {}: the time division is zero", *start + 12));
  return midi;
}

}  // namespace oddnote::notation
