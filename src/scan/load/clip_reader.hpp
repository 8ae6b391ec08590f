#pragma once

#include <functional>

#include "audio/summarize.hpp"
#include "io/reading_order.hpp"
#include "scan/load/contents.hpp"

namespace oddnote::scanning {

using DeliverClip = std::function<void(std::size_t, audio::ClipSummary)>;

/// Summarises `count` audio files in parallel: from the cache, by decoding, or through `options.remote`. Each
/// summary is delivered without its features, which make a row of the result. An unreadable one has an
/// `error`.
Features read_clips(std::size_t count, const io::LocationAt& file_at, const Options& options,
                    const DeliverClip& deliver);

/// The rule under which a file that gave no sound is reported.
RuleId rule_of_failure(audio::Failure failure, const Location& file);

/// The features that the options ask for. Throws `Error` for an unknown name.
audio::FeatureSet feature_set(const Options& options);

}  // namespace oddnote::scanning
