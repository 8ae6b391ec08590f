#include "scan/load/clip_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "cache/store.hpp"
#include "core/parallel.hpp"
#include "io/hash.hpp"
#include "io/location.hpp"
#include "oddnote/oddnote.hpp"

namespace oddnote {
namespace scanning {
namespace {

constexpr std::string_view kExtractorDigest =
#include "extractor_digest.inc"
    ;

class LocalReader {
 public:
  LocalReader(const audio::Summarizer& summarizer, bool cache) : summarizer_(summarizer) {
    if (cache) store_.emplace(cache::Store::default_folder());
  }

  audio::ClipSummary read(const Location& file) {
    std::string content;
    try {
      content = hash_of(file);
      const std::string key = fmt::format("{} {} {}", content, kExtractorDigest, summarizer_.key());
      if (const auto bytes = store_ ? store_->get(key) : std::nullopt)
        return audio::ClipSummary::from_bytes(*bytes);
      audio::ClipSummary summary = summarizer_(*io::open(file));
      summary.content = content;
      // A file that changed while it was decoded must not leave its summary under the old content.
      if (store_ && hash_of(file) == content) store_->put(key, summary.to_bytes());
      return summary;
    } catch (const Error& error) {
      return {.error = error.what(), .content = content};
    }
  }

 private:
  std::string hash_of(const Location& location) {
    const bool whole_file = location.within == Within{};
    return (store_ && whole_file ? store_->content_hash(location.file) : io::hash_source(*io::open(location)))
        .hex();
  }

  const audio::Summarizer& summarizer_;
  std::optional<cache::Store> store_;
};

// What a worker sends starts with this, so that one of another version or with other options is noticed.
std::string summary_stamp(const audio::Summarizer& summarizer) {
  return io::hash_bytes(fmt::format("{} {}", kExtractorDigest, summarizer.key())).hex();
}

void read_remotely(const std::vector<Location>& files, const Options& options, std::string_view stamp,
                   std::vector<audio::ClipSummary>& summaries) {
  std::vector<bool> delivered(files.size());
  options.remote(files, [&](std::size_t i, std::string_view bytes) {
    if (!bytes.starts_with(stamp))
      throw Error("a worker runs another build of oddnote, or has other options");
    summaries.at(i) = audio::ClipSummary::from_bytes(bytes.substr(stamp.size()));
    delivered[i] = true;
  });
  if (std::count(delivered.begin(), delivered.end(), false) > 0) throw Error("the workers left files out");
}

}  // namespace

audio::FeatureSet feature_set(const Options& options) {
  using enum audio::FeatureSet;
  if (options.features == "paper") return options.versions ? chords : paper;
  if (options.features == "mfcc") return options.versions ? chords : mfcc;
  if (options.features != "rich" && !options.features.empty()) {
    throw Error(fmt::format("unknown features '{}'; choose rich, paper or mfcc", options.features));
  }
  if (options.versions) return chords;
  return options.features.empty() && options.method != "auto" ? paper : rich;
}

Clips read_clips(const std::vector<Location>& files, const Options& options) {
  if (files.empty()) return {};
  const audio::Summarizer summarizer(feature_set(options), options.model);
  Clips clips{std::vector<audio::ClipSummary>(files.size()), summarizer.feature_names()};
  if (options.remote) {
    read_remotely(files, options, summary_stamp(summarizer), clips.summaries);
    return clips;
  }
  LocalReader reader(summarizer, options.cache);
  parallel_for("Listening", files.size(), [&](std::size_t i) { clips.summaries[i] = reader.read(files[i]); });
  return clips;
}

}  // namespace scanning

std::vector<std::string> summarize_files(std::span<const Location> files, const Options& options) {
  const audio::Summarizer summarizer(scanning::feature_set(options), options.model);
  scanning::LocalReader reader(summarizer, options.cache);
  std::vector<std::string> summaries(files.size(), scanning::summary_stamp(summarizer));
  run_with(options.threads, options.monitor, [&] {
    parallel_for("Listening", files.size(),
                 [&](std::size_t i) { summaries[i] += reader.read(files[i]).to_bytes(); });
  });
  return summaries;
}

}  // namespace oddnote
