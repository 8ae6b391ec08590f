#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/byte_source.hpp"

namespace oddnote::io {

struct ArchiveMember {
  std::string name;
  std::uint64_t offset = 0;  ///< of its bytes; in a zip, of the header before them
  std::uint64_t size = 0;
  std::uint64_t packed = 0;  ///< its size in a zip
  std::uint32_t crc = 0;
  std::uint16_t method = 0;  ///< how it is packed, in its format's or its index's own numbers
  std::string raw_name;      ///< its name as the archive holds it, if that is not UTF-8
};

/// Where the members of an archive lie. It does not hold the archive open, since there may be thousands.
class ArchiveIndex {
 public:
  ArchiveIndex() = default;
  virtual ~ArchiveIndex() = default;
  ArchiveIndex(const ArchiveIndex&) = delete;
  ArchiveIndex& operator=(const ArchiveIndex&) = delete;

  const std::deque<ArchiveMember>& members() const { return members_; }
  /// Those whose name a later member has too, under new names. Their positions follow those of `members`.
  const std::deque<ArchiveMember>& replaced() const { return replaced_; }
  const std::vector<std::string>& special() const { return special_; }
  std::optional<std::size_t> position(std::string_view name) const;
  const ArchiveMember& at(std::size_t position) const {
    return position < members_.size() ? members_[position] : replaced_[position - members_.size()];
  }

  /// `archive` has the bytes that were indexed. May be called from several threads. Throws `Error`.
  virtual std::unique_ptr<ByteSource> open(std::shared_ptr<const ByteSource> archive,
                                           const ArchiveMember& member) const = 0;

 protected:
  /// Makes its name safe. Of two members with one name the later counts, as it would after unpacking.
  void add(ArchiveMember member);
  /// Notes a symbolic link or a device, which is no member.
  void add_special(std::string_view name);

 private:
  void keep_replaced(ArchiveMember member, std::size_t place);

  std::deque<ArchiveMember> members_, replaced_;
  std::unordered_map<std::string_view, std::size_t> positions_, replaced_positions_;
  std::unordered_map<std::size_t, std::size_t> times_replaced_;  // by position
  std::vector<std::string> special_;
};

/// A relative path with `/` between its parts, and `__` for each `..`.
std::string safe_member_name(std::string_view name);

/// Throws `Error` if an archive of `packed` bytes may not hold `unpacked` and `more` together.
void check_expansion(std::uint64_t packed, std::uint64_t unpacked, std::uint64_t more);

/// Each throws `Error`. A tar may be compressed, which is told by its content.
std::unique_ptr<ArchiveIndex> index_zip(const ByteSource& archive);
std::unique_ptr<ArchiveIndex> index_tar(const ByteSource& archive);
std::unique_ptr<ArchiveIndex> index_cells(const std::filesystem::path& table);

/// The same for a zip or a tar, whichever the content is.
std::unique_ptr<ArchiveIndex> index_archive(const ByteSource& archive);

}  // namespace oddnote::io
