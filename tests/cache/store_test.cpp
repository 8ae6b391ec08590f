#include "cache/store.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <random>
#include <thread>
#include <vector>

#include "io/file.hpp"
#include "oddnote/error.hpp"
#include "support/temp_folder.hpp"

namespace oddnote::cache {
namespace {

namespace fs = std::filesystem;

std::string key(int n) { return "key " + std::to_string(n); }
std::string blob(int n) { return std::string(3000, char('a' + n % 26)) + std::to_string(n); }

void fill(Store&& store, int from, int to) {
  for (int n = from; n < to; ++n) store.put(key(n), blob(n));
}

// Counts the entries that are there, all of which must be right.
int count_hits(Store&& store, int from, int to) {
  int hits = 0;
  for (int n = from; n < to; ++n) {
    const auto found = store.get(key(n));
    EXPECT_EQ(found.value_or(blob(n)), blob(n));
    hits += found ? 1 : 0;
  }
  return hits;
}

pid_t in_child(const std::function<void()>& job) {
  const pid_t child = fork();
  if (child != 0) return child;
  job();
  _exit(0);
}

int status_of(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

class StoreTest : public testing::Test {
 protected:
  TempFolder temp;
  fs::path folder = temp.path() / "deep/cache";
  fs::path file = folder / "cache-1.sqlite";
};

TEST_F(StoreTest, KeepsBlobsBetweenRunsAndFromOtherUsers) {
  {
    Store store(folder);
    store.put("a", "old");
    store.put("a", std::string("n\0w", 3));
    store.put("empty", "");
    EXPECT_EQ(store.get("a"), std::string("n\0w", 3));
  }
  Store store(folder);
  EXPECT_EQ(store.get("a"), std::string("n\0w", 3));
  EXPECT_EQ(store.get("empty"), "");
  EXPECT_EQ(store.get("b"), std::nullopt);
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
  for (const auto& entry : fs::directory_iterator(folder)) {
    EXPECT_EQ(entry.status().permissions(), fs::perms::owner_read | fs::perms::owner_write) << entry;
  }
}

TEST_F(StoreTest, KeepsTheAspectsOfAKeyApart) {
  {
    Store store(folder);
    store.put("a", "plain");
    store.put("a", "first", "one");
    store.put("a", "second", "two");
  }
  Store store(folder);
  EXPECT_EQ(store.get("a"), "plain");
  EXPECT_EQ(store.get("a", "one"), "first");
  EXPECT_EQ(store.get("a", "two"), "second");
  EXPECT_EQ(store.get("a", "three"), std::nullopt);
  EXPECT_EQ(store.get("b", "one"), std::nullopt);
}

TEST_F(StoreTest, WorksWithoutAUsableFolder) {
  const auto clip = temp.write("clip", "sound");
  for (const fs::path& place : {fs::path(), clip / "below a file"}) {
    Store store(place);
    store.put("a", "b");
    EXPECT_EQ(store.get("a"), std::nullopt);
    EXPECT_EQ(store.content_hash({clip}, io::InputFile(clip)), io::hash_bytes("sound"));
  }
}

TEST_F(StoreTest, NeverGivesWrongBytesFromACorruptFile) {
  fill(Store(folder), 0, 40);
  const std::string whole = io::read_file(file, 1 << 24);
  std::mt19937 engine(1);
  int lost = 0;
  for (int round = 0; round < 60; ++round) {
    std::string bytes = whole;
    const std::size_t reach = round % 2 == 0 ? bytes.size() : 12288;  // the headers and the roots
    for (int i = 0; i < 30; ++i) bytes[engine() % reach] = char(engine());
    if (round % 10 == 0) bytes.resize(engine() % bytes.size());
    Database::remove(file);
    temp.write("deep/cache/cache-1.sqlite", bytes);
    lost += 40 - count_hits(Store(folder), 0, 40);
    fill(Store(folder), 40, 45);
  }
  EXPECT_GT(lost, 0);
}

TEST_F(StoreTest, ReplacesAFileThatIsNoDatabase) {
  temp.write("deep/cache/cache-1.sqlite", std::string(9000, 'x'));
  fill(Store(folder), 0, 5);
  EXPECT_EQ(count_hits(Store(folder), 0, 5), 5);
}

TEST_F(StoreTest, EvictsWhatWasUsedLongestAgo) {
  constexpr std::uint64_t kLimit = 1 << 20;  // about 250 entries
  fill(Store(folder, kLimit), 0, 200);
  EXPECT_EQ(count_hits(Store(folder, kLimit), 0, 50), 50);
  fill(Store(folder, kLimit), 200, 330);
  EXPECT_EQ(count_hits(Store(folder, kLimit), 0, 50), 50);
  EXPECT_EQ(count_hits(Store(folder, kLimit), 200, 330), 130);
  EXPECT_LT(count_hits(Store(folder, kLimit), 50, 200), 100);
  EXPECT_LT(fs::file_size(file), kLimit * 5 / 4);
}

TEST_F(StoreTest, KeepsTheStartOfARunThatOverflowsIt) {
  fill(Store(folder, 1 << 20), 0, 1000);
  EXPECT_EQ(count_hits(Store(folder), 0, 200), 200);
  EXPECT_LE(fs::file_size(file), 1 << 20);
}

TEST_F(StoreTest, ServesSeveralProcessesAtOnce) {
  std::vector<pid_t> children(4);
  for (int i = 0; i < 4; ++i) children[i] = in_child([&] { fill(Store(folder), i * 100, i * 100 + 150); });
  for (const pid_t child : children) EXPECT_EQ(status_of(child), 0);
  EXPECT_EQ(count_hits(Store(folder), 0, 450), 450);
}

TEST_F(StoreTest, ServesSeveralThreadsAtOnce) {
  Store store(folder, 8 << 20);
  const auto work = [&](int first) {
    for (int n = first; n < first + 300; ++n) {
      store.put(key(n), blob(n));
      EXPECT_EQ(store.get(key(n)), blob(n));
    }
  };
  std::thread one(work, 0), two(work, 200), three(work, 400);
  for (std::thread* thread : {&one, &two, &three}) thread->join();
}

TEST_F(StoreTest, IsRebuiltOnceWhenSeveralThreadsMeetItsDamage) {
  fill(Store(folder), 0, 400);
  std::string bytes = io::read_file(file, 1 << 24);
  std::fill(bytes.begin() + 4096, bytes.end(), 'x');  // only the page that names the tables is left
  temp.write("deep/cache/cache-1.sqlite", bytes);
  {
    Store store(folder);
    const auto look = [&] {
      for (int n = 0; n < 400; ++n) EXPECT_EQ(store.get(key(n)), std::nullopt);
    };
    std::thread one(look), two(look), three(look);
    for (std::thread* thread : {&one, &two, &three}) thread->join();
    store.put(key(1), blob(1));
  }
  EXPECT_EQ(count_hits(Store(folder), 0, 400), 1);
}

TEST_F(StoreTest, KeepsWhatAKilledRunHadSaved) {
  const pid_t child = in_child([&] {
    Store store(folder, 8 << 20);  // saves after each megabyte
    for (int n = 0; n < 500; ++n) store.put(key(n), blob(n));
    raise(SIGKILL);
  });
  EXPECT_TRUE(WIFSIGNALED(status_of(child)));
  EXPECT_GT(count_hits(Store(folder), 0, 500), 150);
}

TEST_F(StoreTest, SurvivesAFullDisk) {
  fill(Store(folder), 0, 10);
  const pid_t child = in_child([&] {
    signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{100'000, 100'000};
    setrlimit(RLIMIT_FSIZE, &limit);
    fill(Store(folder), 10, 200);
  });
  EXPECT_EQ(status_of(child), 0);
  const int hits = count_hits(Store(folder), 0, 200);
  EXPECT_TRUE(hits >= 10 && hits < 200) << hits;
}

TEST_F(StoreTest, HashesNoticeAChangeThatKeepsSizeAndModificationTime) {
  Store store(folder);
  const auto clip = temp.write("clip", "first");
  const auto written = fs::last_write_time(clip);
  const auto rewrite = [&](const char* text) {
    fs::last_write_time(temp.write("clip", text), written);
    EXPECT_EQ(store.content_hash({clip}, io::InputFile(clip)), io::hash_bytes(text));
  };
  rewrite("again");
  rewrite("fresh");
  std::this_thread::sleep_for(std::chrono::milliseconds(2200));  // now it is old enough to be indexed
  EXPECT_EQ(store.content_hash({clip}, io::InputFile(clip)), io::hash_bytes("fresh"));
  EXPECT_EQ(store.content_hash({clip}, io::InputFile(clip)), io::hash_bytes("fresh"));
  EXPECT_EQ(store.known_hash({clip}), io::hash_bytes("fresh"));
  rewrite("later");
  EXPECT_EQ(store.known_hash({clip}), std::nullopt);
}

}  // namespace
}  // namespace oddnote::cache
