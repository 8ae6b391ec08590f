#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/fingerprint.hpp"

namespace oddnote::detect {

/// Word t of a belongs at word `offset + speed * t` of b.
struct WordLine {
  double offset;
  double speed;

  double at(std::ptrdiff_t t) const { return offset + speed * static_cast<double>(t); }
  WordLine moved(double words) const { return {offset + words, speed}; }
};

/// Words of a; the end is exclusive.
struct WordRange {
  std::ptrdiff_t begin;
  std::ptrdiff_t end;
};

/// The mean power of some words, at least one, on the scale of `Fingerprint::levels`.
double mean_level(const Fingerprint& clip, WordRange range);

/// The words of two clips, side by side. An error rate is the share of bits that differ.
class WordPair {
 public:
  WordPair(const Fingerprint& a, const Fingerprint& b) : a_(a), b_(b) {}

  /// The words of a that fall within b.
  WordRange common(WordLine line) const;

  /// The error rate of a sample of `range`, leaving out what is silent or steady in either clip.
  double sampled_errors(WordLine line, WordRange range) const;

  double errors(WordLine line, std::span<const std::ptrdiff_t> words) const;

  /// The error rate if words were shuffled among the moments at which the level of a moves alike. It is low
  /// for drones, decays, and other notes in one rhythm on one instrument, whose bits follow the level.
  double chance_errors(WordLine line, std::span<const std::ptrdiff_t> words) const;

  /// The lowest error rate with `line` moved by up to 1.5 s either way, which puts it a beat or two off.
  double shifted_errors(WordLine line, std::span<const std::ptrdiff_t> words) const;

  /// Counts words of a by how much they change: in full if half of their bits do.
  double effective_words(std::span<const std::ptrdiff_t> words) const;

  /// The common words at which either clip is loud and changing.
  std::vector<std::ptrdiff_t> informative_words(WordLine line) const;

 private:
  std::ptrdiff_t nearest(WordLine line, std::ptrdiff_t t) const;

  /// 0, 1 or 2, as the level of a falls, holds or rises across the words within `radius` of word t.
  int level_trend(std::ptrdiff_t t, std::ptrdiff_t radius) const;

  const Fingerprint& a_;
  const Fingerprint& b_;
};

}  // namespace oddnote::detect
