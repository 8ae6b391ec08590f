#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace oddnote {

/// Bits that altered copies of a sound tend to share: `key` exactly, and `context` mostly.
struct Probe {
  std::uint32_t key = 0;
  std::uint32_t context = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(key, context);
  }
};

/// The waveform at the start of a brief sound, whose spectrogram says too little to tell it from its like.
struct Attack {
  static constexpr double kRate = 7350;       ///< hertz
  static constexpr std::size_t kSize = 2048;  ///< 0.28 s

  double start = 0;                  ///< the second of the clip at which `samples` begin
  std::vector<std::int8_t> samples;  ///< up to `kSize` signed square roots, scaled to a peak of 127
  std::vector<Probe> probes;         ///< the fine structure of their spectrum

  template <class Archive>
  void serialize(Archive& archive) {
    archive(start, samples, probes);
  }
};

/// What the repeat finder keeps of a clip: 108 bytes a second, and up to 2.6 kB more for a brief sound.
/// A silent clip has no words.
struct Fingerprint {
  static constexpr double kStep = 1024.0 / 22050;  ///< seconds from one word to the next
  static constexpr int kCoarseBits = 11;           ///< the low bits of a word, which change least in a copy

  double seconds = 0;
  std::uint64_t sound_hash = 0;      ///< equal for clips that decode to the same samples
  std::vector<std::uint32_t> words;  ///< which bands grow faster than their neighbours; 0 if nothing changes
  std::vector<std::uint8_t> levels;  ///< for each word, decibels above an inaudible floor
  Attack attack;                     ///< empty unless the sound is brief

  template <class Archive>
  void serialize(Archive& archive) {
    archive(seconds, sound_hash, words, levels, attack);
  }
};

}  // namespace oddnote
