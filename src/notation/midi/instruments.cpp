#include "notation/midi/instruments.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace oddnote::notation {
namespace {

using SettingKind = MidiSetting::Kind;

constexpr std::size_t kDrumChannel = 9;  // the tenth

bool is_reset(const MidiSetting& setting) {
  return setting.kind == SettingKind::reset || setting.kind == SettingKind::xg_reset;
}

// Whether a bank holds drums, if its number tells. Outside XG, banks 126 and 127 hold pitched sounds.
std::optional<bool> is_drum_bank(int bank, bool xg) {
  constexpr int kGm2Rhythm = 120;
  constexpr int kGm2Melody = 121;
  constexpr int kFirstXgKit = 126;
  if (bank == kGm2Rhythm || bank == kGm2Melody) return bank == kGm2Rhythm;
  if (xg && bank >= kFirstXgKit) return true;
  return std::nullopt;  // files for all three standards send bank 0 to the tenth channel, and mean drums
}

std::vector<std::vector<Instruments::Sound>> sounds_under(std::vector<MidiSetting> settings) {
  std::ranges::stable_sort(settings, {},
                           [](const MidiSetting& each) { return std::pair(each.tick, !is_reset(each)); });
  const bool xg = std::ranges::find(settings, SettingKind::xg_reset, &MidiSetting::kind) != settings.end();
  std::vector<std::vector<Instruments::Sound>> sounds(kMidiChannels);
  const auto change = [&](std::size_t channel, Instruments::Sound sound) {
    auto& list = sounds[channel];
    if (!list.empty() && list.back().drums == sound.drums && list.back().program == sound.program) return;
    if (!list.empty() && list.back().from == sound.from) list.pop_back();
    list.push_back(sound);
  };
  std::array<std::optional<bool>, kMidiChannels> banks;  // a bank takes effect with the next program
  std::array<bool, kMidiChannels> rhythm_parts{};
  const auto reset = [&](std::uint64_t tick) {
    banks = {};
    for (std::size_t channel = 0; channel < kMidiChannels; ++channel) {
      rhythm_parts[channel] = channel == kDrumChannel;
      change(channel, {tick, rhythm_parts[channel]});
    }
  };
  reset(0);
  for (const auto& setting : settings) {
    const auto [tick, kind, channel, value] = setting;
    if (is_reset(setting)) reset(tick);
    if (kind == SettingKind::bank) banks[channel] = is_drum_bank(value, xg);
    if (kind == SettingKind::program)
      change(channel, {tick, banks[channel].value_or(rhythm_parts[channel]), value});
    if (kind != SettingKind::rhythm_part) continue;
    rhythm_parts[channel] = value != 0;
    change(channel, {tick, value != 0, sounds[channel].back().program});
  }
  return sounds;
}

}  // namespace

Instruments::Instruments(std::span<const MidiTrack> tracks) {
  std::map<std::uint8_t, std::vector<MidiSetting>> settings;
  for (const MidiTrack& track : tracks)
    std::ranges::copy(track.settings, std::back_inserter(settings[track.port]));
  for (auto& [port, list] : settings) ports_[port] = sounds_under(std::move(list));
}

}  // namespace oddnote::notation
