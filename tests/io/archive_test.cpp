#include "io/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "core/parallel.hpp"
#include "io/file.hpp"
#include "io/foreign.hpp"
#include "io/location.hpp"
#include "io/reading_order.hpp"
#include "oddnote/error.hpp"
#include "support/temp_folder.hpp"

namespace oddnote::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Files = std::vector<std::pair<std::string, std::string>>;

// Letters that deflate shrinks, but never to nothing.
std::string letters(std::size_t count, unsigned seed) {
  std::minstd_rand engine(seed);
  std::string text(std::min<std::size_t>(count, 50'021), ' ');
  for (char& letter : text) letter = char('a' + engine() % 16);
  while (text.size() < count) text += text;
  return text.substr(0, count);
}

class Archives : public testing::Test {
 protected:
  std::filesystem::path pack(const std::string& name, const Files& files, const char* options = "") const {
    auto path = temp.path() / name;
    archive* writer = archive_write_new();
    EXPECT_EQ(archive_write_set_format_filter_by_ext(writer, name.c_str()), ARCHIVE_OK);
    archive_write_set_options(writer, options);
    archive_write_set_passphrase(writer, "secret");
    archive_write_set_bytes_in_last_block(writer, 1);
    archive_write_open_filename(writer, path.c_str());
    for (const auto& [member, bytes] : files) {
      archive_entry* entry = archive_entry_new();
      archive_entry_set_pathname(entry, member.c_str());
      archive_entry_set_filetype(entry, member.ends_with('/') ? AE_IFDIR
                                        : member == "link"    ? AE_IFLNK
                                                              : AE_IFREG);
      if (member == "link") archive_entry_set_symlink(entry, "elsewhere");
      archive_entry_set_size(entry, la_int64_t(bytes.size()));
      archive_write_header(writer, entry);
      archive_write_data(writer, bytes.data(), bytes.size());
      archive_entry_free(entry);
    }
    archive_write_free(writer);
    return path;
  }

  static std::string member_of(const std::filesystem::path& file, const std::string& name) {
    return read_all(*open({file, {name}}), UINT32_MAX);
  }
  static auto refused(const char* words) { return ThrowsMessage<Error>(HasSubstr(words)); }

  TempFolder temp;
};

class EachFormat : public Archives, public testing::WithParamInterface<std::pair<const char*, const char*>> {
 protected:
  std::filesystem::path pack(const Files& files) const {
    return Archives::pack(GetParam().first, files, GetParam().second);
  }
};

TEST_P(EachFormat, GivesAnyBytesOfAnyMemberToSeveralThreads) {
  Files files;
  for (const std::size_t size : {0, 1, 511, 65'536, 65'537, 1'300'000, 70, 200'000, 127, 128, 129})
    files.emplace_back(std::string(size % 7 * 20, 'd') + "d/" + std::to_string(size),
                       letters(size, size + 1));
  const auto file = pack(files);
  ASSERT_TRUE(is_archive(file));
  const auto names = archive_members(file);
  ASSERT_EQ(names.size(), files.size());
  parallel_for(3 * files.size(), [&](std::size_t i) {
    const auto& [name, bytes] = files[i * 5 % files.size()];
    EXPECT_EQ(names[i * 5 % files.size()], name);
    const auto source = open({file, {name}});
    std::minstd_rand engine(i + 1);
    for (int read = 0; read < 8; ++read) {
      const std::size_t offset = engine() % (bytes.size() + 1);
      std::string piece(engine() % 100'000, ' ');
      const std::string expected = bytes.substr(offset, piece.size());
      piece.resize(source->read(offset, piece));
      EXPECT_TRUE(piece == expected) << name << " at " << offset;
    }
    EXPECT_TRUE(read_all(*source, UINT32_MAX) == bytes) << name;
  });
}

TEST_P(EachFormat, ListsOnlyFilesUnderSafeNames) {
  const auto file = pack(
      {{"../../up", "1"}, {"/top", "2"}, {"./a//b", "3"}, {"folder/", ""}, {"link", ""}, {"top", "later"}});
  EXPECT_THAT(archive_members(file), ElementsAre("__/__/up", "top", "a/b"));
  EXPECT_EQ(member_of(file, "top"), "later");
  EXPECT_TRUE(exists({file, {"a/b"}}));
  EXPECT_FALSE(exists({file, {"a/c"}}));
}

TEST_P(EachFormat, IsRefusedWhenCutShort) {
  const auto file = pack({{"a", letters(90'000, 1)}, {"b", letters(90'000, 2)}});
  ASSERT_EQ(archive_members(file).size(), 2);
  std::filesystem::resize_file(file, std::filesystem::file_size(file) * 3 / 4);
  EXPECT_THAT([&] { archive_members(file); }, refused("cut short"));
}

INSTANTIATE_TEST_SUITE_P(Archives, EachFormat,
                         testing::Values(std::pair("a.zip", ""), std::pair("a.zip", "compression=store"),
                                         std::pair("a.zip", "zip64"), std::pair("a.tar", ""),
                                         std::pair("a.tar.gz", ""),
                                         std::pair("a.tar.bz2", "compression-level=1"),
                                         std::pair("a.tar.xz", "compression-level=0")));

TEST_F(Archives, TheSmallMembersOfATarAreReadWithItsHeaders) {
  for (const char* name : {"a.tar", "a.tar.gz"}) {
    const auto file = pack(name, {{"a.cls", "12"}, {"a.wav", letters(5000, 1)}, {"b.cls", "7"}});
    ASSERT_EQ(archive_members(file).size(), 3);
    const auto written = std::filesystem::last_write_time(file);
    const std::string blank(std::filesystem::file_size(file), '\0');
    std::ofstream(file) << blank;
    std::filesystem::last_write_time(file, written);
    EXPECT_EQ(member_of(file, "a.cls"), "12");
    EXPECT_EQ(member_of(file, "b.cls"), "7");
  }
  const auto file = pack("cut.tar", {{"a.cls", "label"}});
  std::filesystem::resize_file(file, 512 + 3);
  EXPECT_THAT([&] { archive_members(file); }, refused("cut short"));
}

TEST_F(Archives, AMemberLargerThanWhatIsKeptCanBeReadBackwards) {
  const std::string bytes = letters(20 << 20, 1);
  for (const char* name : {"a.zip", "a.tgz"}) {
    const auto source =
        open({pack(name, {{"first", "x"}, {"large", bytes}}, "compression-level=0"), {"large"}});
    for (const std::size_t offset : {bytes.size() - 100, std::size_t{700'001}, std::size_t{0}}) {
      std::string piece(100, ' ');
      source->read(offset, piece);
      EXPECT_EQ(piece, bytes.substr(offset, 100));
    }
  }
}

TEST_F(Archives, EncryptionBombsAndWrongChecksumsAreRefused) {
  EXPECT_THAT(
      [&] {
        archive_members(pack("locked.zip", {{"a", "b"}}, "encryption=traditional"));
      },
      refused("encrypted"));
  const std::string zip = read_file(pack("a.zip", {{"a", letters(1000, 1)}}), UINT32_MAX);
  const std::size_t entry = zip.rfind("PK\1\2");
  EXPECT_THAT(
      [&] { archive_members(temp.write("bomb.zip", std::string(zip).replace(entry + 27, 1, "\x7F"))); },
      refused("expands past the limit"));
  EXPECT_THAT([&] { member_of(temp.write("bad.zip", std::string(zip).replace(entry + 16, 2, "xx")), "a"); },
              refused("checksum"));
}

TEST_F(Archives, SpansOfARecordingAreReadTogetherAndMembersInOrder) {
  const auto file = pack("a.tar", {{"z", "1"}, {"a", "2"}});
  const std::vector<Location> locations = {
      {file, {"a", {}, Span{0, 1}}}, {file, {"z"}}, {"x", {"", {}, Span{0, 1}}},
      {file, {"a", {}, Span{1, 2}}}, {"x"},         {"x", {"", {}, Span{1, 2}}}};
  EXPECT_THAT(by_recording(locations.size(), [&](std::size_t i) { return locations[i]; }),
              ElementsAre(ElementsAre(2, 5), ElementsAre(4), ElementsAre(1), ElementsAre(0, 3)));
}

TEST_F(Archives, WithoutAReaderParquetNamesTheCommandThatHasOne) {
  EXPECT_THAT([&] { foreign_table(temp.write("a.parquet", "PAR1")); }, refused("pip"));
  EXPECT_FALSE(is_archive("a.mxl") || is_archive("a.xlsx") || is_archive("a.gz"));
}

}  // namespace
}  // namespace oddnote::io
