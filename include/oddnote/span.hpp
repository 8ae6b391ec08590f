#pragma once

namespace oddnote {

/// A stretch of an item: seconds of audio, or symbol positions from 0. The end is exclusive.
struct Span {
  double start = 0;
  double end = 0;

  bool operator==(const Span&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(start, end);
  }
};

}  // namespace oddnote
