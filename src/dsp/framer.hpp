#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <span>
#include <vector>

namespace oddnote::dsp {

/// Cuts a stream into overlapping frames. Only the samples around the joins of its blocks are copied.
class Framer {
 public:
  /// `hop` is at most `size`. The stream is taken to open with `lead` zeros, fewer than `size`.
  Framer(std::size_t size, std::size_t hop, std::size_t lead) : size_(size), hop_(hop), pending_(lead) {
    assert(hop > 0 && hop <= size && lead < size);
  }

  /// Calls `sink(samples, count)` for the frames that are now complete: frame i starts at `samples[i * hop]`.
  template <class Sink>
  void push(std::span<const float> samples, const Sink& sink) {
    const std::size_t held = pending_.size();
    if (held > 0) {
      const std::size_t last_start = (held - 1) / hop_ * hop_;
      const auto head = samples.first(std::min(samples.size(), last_start + size_ - held));
      pending_.insert(pending_.end(), head.begin(), head.end());
      const std::size_t next = give(pending_, sink);
      if (next < held) {
        pending_.erase(pending_.begin(), pending_.begin() + std::ptrdiff_t(next));
        return;
      }
      samples = samples.subspan(next - held);
    }
    samples = samples.subspan(give(samples, sink));
    pending_.assign(samples.begin(), samples.end());
  }

 private:
  /// Returns where the next frame starts.
  template <class Sink>
  std::size_t give(std::span<const float> samples, const Sink& sink) const {
    if (samples.size() < size_) return 0;
    const std::size_t count = (samples.size() - size_) / hop_ + 1;
    sink(samples, count);
    return count * hop_;
  }

  std::size_t size_;
  std::size_t hop_;
  std::vector<float> pending_;  ///< from the first sample of the next frame
};

}  // namespace oddnote::dsp
