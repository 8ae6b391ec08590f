#include <archive_entry.h>

#include <array>

#include "io/archive/index.hpp"
#include "io/archive/inflate.hpp"
#include "io/archive/unpacker.hpp"
#include "io/bytes.hpp"
#include "io/scratch_file.hpp"
#include "oddnote/error.hpp"

namespace oddnote::io {
namespace {

constexpr std::uint16_t kSparse = 1, kKept = 2;
// A member as small as its entry in the index is kept with it. The labels of a WebDataset then need no pass
// of their own over the archive.
constexpr std::uint64_t kMostKeptBytes = 128;

class TarIndex final : public ArchiveIndex {
 public:
  explicit TarIndex(const ByteSource& archive) : packed_(archive.size()) {
    std::string start(262, '\0');
    archive.read(0, start);
    if (start.starts_with("\x1F\x8B")) {
      list_gzip(archive);
    } else if (!start.ends_with("ustar") && (start.starts_with("BZh") || start.starts_with("\xFD\x37zXZ") ||
                                             start.starts_with("\x28\xB5\x2F\xFD"))) {
      list_stream(archive);
    } else {
      Unpacker tar(Unpacker::Format::tar, archive);
      list(tar);
    }
  }

  std::unique_ptr<ByteSource> open(std::shared_ptr<const ByteSource> archive,
                                   const ArchiveMember& member) const override {
    if (member.method == kSparse) throw Error("the archive holds it as a sparse file; unpack it first");
    if (member.method == kKept) {
      return std::make_unique<BytesInMemory>(
          std::make_shared<const std::string>(kept_, member.offset, member.size));
    }
    if (checkpoints_) return inflated(std::move(archive), checkpoints_, member.offset, member.size, {});
    return std::make_unique<Slice>(scratch_ ? scratch_ : archive, member.offset, member.size);
  }

 private:
  void list_gzip(const ByteSource& archive) {
    checkpoints_ = std::make_shared<Checkpoints>(Deflated::gzip);
    Inflater inflater(Deflated::gzip);
    list_all([&](std::span<char> buffer) { return checkpoints_->read(inflater, archive, buffer); });
  }

  // The state of these decompressors cannot be saved, so what they give is.
  void list_stream(const ByteSource& archive) {
    scratch_ = std::make_shared<ScratchFile>();
    Unpacker stream(Unpacker::Format::compressed, archive);
    stream.next_entry();
    list_all([&](std::span<char> buffer) {
      const std::size_t count = stream.read(buffer);
      scratch_->append(buffer.first(count));
      return count;
    });
  }

  // Reads on to the end of a compressed stream, where its checksum is.
  void list_all(const Unpacker::Pull& pull) {
    std::uint64_t unpacked = 0;
    const auto pull_within_limit = [&](std::span<char> buffer) {
      const std::size_t count = pull(buffer);
      check_expansion(packed_, unpacked += count, 0);
      return count;
    };
    Unpacker tar(Unpacker::Format::tar, pull_within_limit);
    list(tar);
    for (std::string rest(64 << 10, '\0'); pull_within_limit(rest) > 0;) {
    }
  }

  void list(Unpacker& tar) {
    std::uint64_t linked = 0;
    while (archive_entry* entry = tar.next_entry()) {
      const char* name = archive_entry_pathname(entry);
      if (name == nullptr) continue;
      if (const char* target = archive_entry_hardlink(entry)) {
        const auto original = position(safe_member_name(target));
        if (!original) continue;
        const ArchiveMember& same = at(*original);
        check_expansion(packed_, linked += same.size, 0);
        add({.name = name, .offset = same.offset, .size = same.size, .method = same.method});
      } else if (archive_entry_filetype(entry) == AE_IFREG && archive_entry_sparse_count(entry) > 0) {
        add({.name = name, .method = kSparse});
      } else if (archive_entry_filetype(entry) == AE_IFREG) {
        const std::uint64_t size = archive_entry_size(entry);
        if (checkpoints_ || scratch_) check_expansion(packed_, tar.position(), size);
        ArchiveMember member{.name = name, .offset = tar.position(), .size = size};
        if (size <= kMostKeptBytes) keep(member, tar);
        add(std::move(member));
      } else if (archive_entry_filetype(entry) != AE_IFDIR) {
        add_special(name);
      }
    }
  }

  void keep(ArchiveMember& member, Unpacker& tar) {
    std::array<char, kMostKeptBytes> bytes{};
    member.method = kKept;
    member.offset = kept_.size();
    while (const std::size_t count = tar.read(bytes)) kept_.append(bytes.data(), count);
  }

  std::uint64_t packed_;
  std::string kept_;
  std::shared_ptr<Checkpoints> checkpoints_;
  std::shared_ptr<ScratchFile> scratch_;
};

}  // namespace

std::unique_ptr<ArchiveIndex> index_tar(const ByteSource& archive) {
  return std::make_unique<TarIndex>(archive);
}

}  // namespace oddnote::io
