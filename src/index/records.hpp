// The entries of an index. Saved ones are decoded one by one, as queries name them.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/flat_archive.hpp"
#include "io/byte_source.hpp"
#include "scan/collection.hpp"

namespace oddnote::indexing {

using scanning::Entry;

class Records {
 public:
  Records() = default;
  explicit Records(std::vector<Entry> entries);

  std::size_t size() const { return held_ ? held_->size() : starts_.size() - 1; }
  std::shared_ptr<const Entry> operator[](std::size_t entry) const;
  /// Of saved records, this decodes them all.
  std::shared_ptr<const std::vector<Entry>> all() const;

  struct Written {
    Flat<std::uint64_t> starts;   ///< of each record, and the end of the last
    FlatWriter::Sharing sharing;  ///< for what follows them, so that it need not repeat their arrays
  };
  /// Bytes that were handed over in memory are left out.
  Written write(const FlatWriter::Sink& sink) const;
  /// `reader` has come to the `starts` of those in `bytes`.
  static Records load(FlatReader& reader, Flat<char> bytes);
  /// Reads loaded records from the file that is mapped, since mapped pages would stay in memory once touched.
  void read_from(std::shared_ptr<const io::ByteSource> file) { file_ = std::move(file); }

 private:
  Flat<char> bytes_between(std::uint64_t start, std::uint64_t end) const;
  Entry decoded(std::size_t entry) const;

  std::shared_ptr<const std::vector<Entry>> held_;  // or else the next two
  std::shared_ptr<const Flat<char>> bytes_;
  Flat<std::uint64_t> starts_;
  std::shared_ptr<const io::ByteSource> file_;
};

}  // namespace oddnote::indexing
