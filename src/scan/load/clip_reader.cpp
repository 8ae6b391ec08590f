#include "scan/load/clip_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "cache/store.hpp"
#include "core/parallel.hpp"
#include "io/corrupt_data.hpp"
#include "io/hash.hpp"
#include "io/location.hpp"
#include "io/row_store.hpp"
#include "oddnote/oddnote.hpp"
#include "scan/load/file_type.hpp"

namespace oddnote {
namespace scanning {
namespace {

constexpr std::string_view kExtractorDigest =
#include "extractor_digest.inc"
    ;

audio::Failure failure_of(const Error& error) {
  if (const auto* refusal = dynamic_cast<const audio::Refusal*>(&error)) return refusal->failure;
  return dynamic_cast<const io::CorruptData*>(&error) != nullptr ? audio::Failure::unusable
                                                                 : audio::Failure::unsupported;
}

class LocalReader {
 public:
  LocalReader(const audio::Summarizer& summarizer, bool cache) : summarizer_(summarizer) {
    if (cache) store_.emplace(cache::Store::default_folder());
  }

  /// Calls `deliver` once for each file, from several threads.
  void read(std::size_t count, const io::LocationAt& file_at, const DeliverClip& deliver) {
    const auto recordings = io::by_recording(count, file_at);
    parallel_for("Listening", recordings.size(), [&](std::size_t r) {
      const std::vector<std::size_t>& clips = recordings[r];
      std::vector<Location> locations(clips.size());
      std::ranges::transform(clips, locations.begin(), file_at);
      std::vector<audio::ClipSummary> summaries(clips.size());
      try {
        read_recording(locations, summaries);
      } catch (const Error& error) {
        for (auto& summary : summaries)
          summary = {.error = error.what(), .failure = failure_of(error), .content = summary.content};
      }
      for (std::size_t i = 0; i < clips.size(); ++i) deliver(clips[i], std::move(summaries[i]));
    });
  }

 private:
  using Parts = std::vector<audio::SummaryPart>;

  void read_recording(std::span<const Location> clips, std::span<audio::ClipSummary> summaries) {
    const Location& recording = clips[0];
    const std::optional<io::Hash> known = store_ ? store_->known_hash(recording) : std::nullopt;
    auto bytes = known ? nullptr : io::open(recording);
    const io::Hash hash = known ? *known : hash_of(recording, *bytes);
    std::vector<audio::ClipSummary*> unknown;
    std::vector<Span> spans;
    Parts wanted;
    for (std::size_t i = 0; i < clips.size(); ++i) {
      const Within& within = clips[i].within;
      summaries[i].content = io::hash_within(hash, within).hex();
      if (read_cached(summaries[i], wanted)) continue;
      unknown.push_back(&summaries[i]);
      if (within.span) spans.push_back(*within.span);
    }
    if (unknown.empty()) return;
    if (!bytes) bytes = io::open(recording);
    std::vector<audio::ClipSummary> made;
    if (spans.empty()) made.push_back(summarizer_(*bytes, recording.within.channel, wanted));
    if (!spans.empty()) made = summarizer_(*bytes, spans, recording.within.channel, wanted);
    // A file that changed while it was decoded must not leave its summary under the old content.
    const bool lasting = store_ && hash_of(recording, *bytes) == hash;
    for (std::size_t i = 0; i < made.size(); ++i) {
      for (const audio::SummaryPart part : wanted) {
        const std::string stored = made[i].part_to_bytes(part);
        unknown[i]->read_part(part, stored);
        if (lasting) store_->put(unknown[i]->content, stored, aspect_of(part));
      }
    }
  }

  // Adds the parts that the cache lacks to `wanted`, and returns whether there were none.
  bool read_cached(audio::ClipSummary& summary, Parts& wanted) {
    bool whole = true;
    for (const audio::SummaryPart part : summarizer_.parts()) {
      if (const auto cached = store_ ? store_->get(summary.content, aspect_of(part)) : std::nullopt) {
        summary.read_part(part, *cached);
        if (!summary.error.empty()) return true;
      } else {
        whole = false;
        if (std::ranges::count(wanted, part) == 0) wanted.push_back(part);
      }
    }
    return whole;
  }

  std::string aspect_of(audio::SummaryPart part) const {
    return fmt::format("{} {}", kExtractorDigest, summarizer_.key(part));
  }

  io::Hash hash_of(const Location& location, const io::ByteSource& bytes) {
    return store_ ? store_->content_hash(location, bytes) : io::hash_source(bytes);
  }

  const audio::Summarizer& summarizer_;
  std::optional<cache::Store> store_;
};

// What a worker sends starts with this, so that one of another version or with other options is noticed.
std::string summary_stamp(const audio::Summarizer& summarizer) {
  std::string keys(kExtractorDigest);
  for (const audio::SummaryPart part : summarizer.parts()) keys += ' ' + summarizer.key(part);
  return io::hash_bytes(keys).hex();
}

void read_remotely(std::size_t count, const io::LocationAt& file_at, const Options& options,
                   std::string_view stamp, const DeliverClip& deliver) {
  std::vector<Location> files(count);
  for (std::size_t i = 0; i < count; ++i) files[i] = file_at(i);
  std::vector<char> delivered(count);
  options.remote(files, [&](std::size_t i, std::string_view bytes) {
    if (!bytes.starts_with(stamp) || i >= count)
      throw Error("a worker runs another build of oddnote, or has other options");
    deliver(i, audio::ClipSummary::from_bytes(bytes.substr(stamp.size())));
    delivered[i] = 1;
  });
  if (std::ranges::count(delivered, 0) > 0) throw Error("the workers left files out");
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

RuleId rule_of_failure(audio::Failure failure, const Location& file) {
  if (failure == audio::Failure::not_in_recording) return RuleId::unreadable_span;
  // Samplers and editors write formats of their own, some with no header, under these two extensions.
  const std::string extension = io::extension_of(file.name());
  const bool named_as_audio =
      type_by_name(file.name(), false) == FileType::audio && extension != ".snd" && extension != ".au";
  const bool shown =
      failure == audio::Failure::unusable || (failure == audio::Failure::not_audio && named_as_audio);
  return shown ? RuleId::unreadable_audio : RuleId::unreadable_unsupported;
}

Features read_clips(std::size_t count, const io::LocationAt& file_at, const Options& options,
                    const DeliverClip& deliver) {
  if (count == 0) return {};
  const audio::Summarizer summarizer(feature_set(options), options.model);
  std::vector<std::string> names = summarizer.feature_names();
  const std::size_t columns = names.size();
  const auto rows = std::make_shared<io::RowStore>(count, columns);
  const auto keep_features = [&](std::size_t i, audio::ClipSummary summary) {
    if (summary.error.empty() && columns > 0) {
      std::ranges::copy(summary.embedding, std::back_inserter(summary.features));
      if (summary.features.size() != columns) throw Error("the summary of a clip is incomplete");
      rows->write(i, std::exchange(summary.features, {}));
    }
    deliver(i, std::move(summary));
  };
  if (options.remote) {
    read_remotely(count, file_at, options, summary_stamp(summarizer), keep_features);
  } else {
    LocalReader(summarizer, options.cache).read(count, file_at, keep_features);
  }
  return {std::move(names),
          {count, columns, [rows](std::size_t row, std::span<float> out) { rows->read(row, out); }}};
}

}  // namespace scanning

std::vector<std::string> summarize_files(std::span<const Location> files, const Options& options) {
  const audio::Summarizer summarizer(scanning::feature_set(options), options.model);
  scanning::LocalReader reader(summarizer, options.cache);
  std::vector<std::string> summaries(files.size(), scanning::summary_stamp(summarizer));
  run_with(options.threads, options.monitor, [&] {
    reader.read(
        files.size(), [&](std::size_t i) { return files[i]; },
        [&](std::size_t i, const audio::ClipSummary& summary) { summaries[i] += summary.to_bytes(); });
  });
  return summaries;
}

}  // namespace oddnote
