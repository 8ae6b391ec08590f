// Random access to deflated bytes, by saving the decompressor's state along the way, as zlib's zran does.
#pragma once

#include <zlib.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "io/byte_source.hpp"

namespace oddnote::io {

enum class Deflated : std::uint8_t { raw, gzip };

/// A place in a deflated stream, with all that it takes to go on from there: about 40 KB.
class Inflater {
 public:
  explicit Inflater(Deflated form);
  Inflater(const Inflater& other);
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  /// Fills `buffer` and returns the count, which is short only at the stream's end. Throws `Error`.
  std::size_t read(const ByteSource& packed, std::span<char> buffer);
  std::uint64_t position() const { return position_; }
  /// Of all the bytes so far, if the stream is raw; gzip checks its own.
  std::uint32_t crc() const { return crc_; }

 private:
  z_stream stream_{};
  Deflated form_;
  std::uint64_t consumed_ = 0;
  std::uint64_t position_ = 0;
  std::uint32_t crc_ = 0;
  bool ended_ = false;
};

/// Places from which one stream can be taken up. They lie further apart the more there are of all streams
/// together, so memory grows with the logarithm of the bytes. May be used from several threads.
class Checkpoints {
 public:
  explicit Checkpoints(Deflated form);
  ~Checkpoints();
  Checkpoints(const Checkpoints&) = delete;
  Checkpoints& operator=(const Checkpoints&) = delete;

  /// Reads on, and keeps the new place if it lies far enough beyond the others.
  std::size_t read(Inflater& inflater, const ByteSource& packed, std::span<char> buffer);
  /// Keeps a place for a while: a member is often opened again, and then the next one.
  void park(const Inflater& inflater) const;
  /// The last known place at or before `position`.
  std::shared_ptr<const Inflater> before(std::uint64_t position) const;

 private:
  std::uint64_t stream_;  ///< a number of its own
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<const Inflater>> places_;
};

/// `size` bytes from `begin` of what `packed` inflates to. With `crc` they are all of it, and are checked.
std::unique_ptr<ByteSource> inflated(std::shared_ptr<const ByteSource> packed,
                                     std::shared_ptr<Checkpoints> checkpoints, std::uint64_t begin,
                                     std::uint64_t size, std::optional<std::uint32_t> crc);

}  // namespace oddnote::io
