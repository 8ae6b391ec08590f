#include "scan/clip_comparer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <sstream>

#include "audio/mono_reader.hpp"
#include "cache/store.hpp"
#include "core/wording.hpp"
#include "detect/repeats/comparison.hpp"
#include "detect/repeats/verification.hpp"
#include "io/location.hpp"
#include "oddnote/error.hpp"

namespace oddnote::scanning {
namespace {

static_assert(detect::Recording::kRate == audio::kRate);

constexpr std::string_view kComparerDigest =
#include "comparer_digest.inc"
    ;

detect::CopyQuality quality_of(const Entry& entry) {
  return {entry.content.clip->info, entry.content.clip->health};
}

constexpr const char* kNotReadAgain = "they could not be read again to compare them closely";

class OpenClip {
 public:
  explicit OpenClip(const Entry& entry)
      : entry_(entry),
        file_(io::open(entry.item.location())),
        reader_(*file_, entry.item.within.span, entry.item.within.channel) {}

  detect::Recording recording() {
    const Clip& clip = *entry_.content.clip;
    return {{clip.info, clip.health}, clip.fingerprint, [this](auto first, auto count) {
              return reader_.read(first, count);
            }};
  }

 private:
  const Entry& entry_;
  std::unique_ptr<io::ByteSource> file_;
  audio::MonoReader reader_;
};

class OpenChannels {
 public:
  OpenChannels(const Entry& entry, int rate)
      : quality_(quality_of(entry)),
        file_(io::open(entry.item.location())),
        reader_(*file_, entry.item.within, quality_.channels, rate) {}

  detect::FullRecording recording() {
    return {quality_, [this](auto first, auto count) { return reader_.read(first, count); }};
  }

 private:
  detect::CopyQuality quality_;
  std::unique_ptr<io::ByteSource> file_;
  audio::ChannelReader reader_;
};

// That they sound alike is no news.
bool share_a_stretch(const Item& a, const Item& b) {
  if ((!a.within.span && !b.within.span) || a.file != b.file || a.within.member != b.within.member ||
      a.within.bytes != b.within.bytes || a.within.channel != b.within.channel)
    return false;
  const Span all{0, INFINITY}, first = a.within.span.value_or(all), second = b.within.span.value_or(all);
  return first.start < second.end && second.start < first.end;
}

// The items are left out, since their numbers differ from scan to scan.
std::string stored_match(const std::optional<detect::Match>& match, const detect::Match& guess) {
  if (!match) return "none";
  return fmt::format("{} {:d} {} {} {} {} {} {} {} {}", static_cast<int>(match->cause), match->a != guess.a,
                     match->offset, match->speed, match->semitones, match->overlap.start, match->overlap.end,
                     match->differing.start, match->differing.end, match->difference);
}

std::optional<detect::Match> restored_match(const std::string& text, const detect::Match& guess) {
  detect::Match match{.a = guess.a, .b = guess.b, .similarity = guess.similarity};
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  int cause = 0;
  bool swapped = false;
  if (!(stream >> cause >> swapped >> match.offset >> match.speed >> match.semitones >> match.overlap.start >>
        match.overlap.end >> match.differing.start >> match.differing.end))
    return std::nullopt;
  std::getline(stream >> std::ws, match.difference);
  match.cause = static_cast<RuleId>(cause);
  if (swapped) std::swap(match.a, match.b);
  return match;
}

/// The fingerprints alone give the further stretches of an overlap.
std::optional<detect::Match> with_stretches_of(const detect::Match& guess,
                                               std::optional<detect::Match> match) {
  if (match && match->cause == RuleId::repeat_overlap)
    match->more_stretches = (match->a == guess.a ? guess : detect::reversed(guess)).more_stretches;
  return match;
}

}  // namespace

ClipComparer::ClipComparer(bool cache) : cache_(cache) {}
ClipComparer::~ClipComparer() = default;

cache::Store& ClipComparer::store() {
  std::call_once(opened_, [&] {
    store_ =
        std::make_unique<cache::Store>(cache_ ? cache::Store::default_folder() : std::filesystem::path());
  });
  return *store_;
}

std::optional<detect::Match> ClipComparer::operator()(const Entry& a, const Entry& b,
                                                      const detect::Match& guess) {
  if (share_a_stretch(a.item, b.item)) return std::nullopt;
  if (detect::is_settled(guess)) return guess;
  const std::string key = fmt::format("{} {} {} {} {} {} {} {} {}", kComparerDigest, a.content.hash,
                                      b.content.hash, guess.offset, guess.speed, guess.semitones,
                                      guess.overlap.start, guess.overlap.end, static_cast<int>(guess.doubt));
  if (const auto text = store().get(key)) return with_stretches_of(guess, restored_match(*text, guess));
  try {
    std::optional<detect::Match> match = guess;
    if (detect::needs_verifying(guess))
      match = detect::verify_candidate(OpenClip(a).recording(), OpenClip(b).recording(), guess);
    if (match && !detect::is_settled(*match))
      match = detect::compare_recordings(OpenClip(a).recording(), OpenClip(b).recording(), *match);
    store().put(key, stored_match(match, guess));
    return with_stretches_of(guess, match);
  } catch (const Error&) {
    if (guess.cause == RuleId::repeat_variant || detect::needs_verifying(guess)) return std::nullopt;
    return detect::as_variant(guess, kNotReadAgain);
  }
}

detect::ChannelComparison ClipComparer::compare_channels(const Entry& a, const Entry& b, double offset,
                                                         bool whole) {
  if (whole && b.content.hash < a.content.hash) {
    detect::ChannelComparison other_way = compare_channels(b, a, -offset, whole);
    std::swap(other_way.a, other_way.b);
    other_way.gain = 1 / other_way.gain;
    Span& span = other_way.a.sound_span;
    span = {std::max(0.0, span.start - offset), span.end - offset};
    return other_way;
  }
  const std::string key = fmt::format("channels {} {} {} {} {}", kComparerDigest, a.content.hash,
                                      b.content.hash, std::llround(offset * audio::kRate), whole);
  if (const std::scoped_lock lock(mutex_); compared_.contains(key)) return compared_[key];
  detect::ChannelComparison comparison;
  if (const auto bytes = store().get(key); bytes && bytes->size() == sizeof comparison) {
    std::memcpy(&comparison, bytes->data(), sizeof comparison);
    return comparison;
  }
  const int rate = detect::common_rate(quality_of(a), quality_of(b));
  OpenChannels first(a, rate);
  OpenChannels second(b, rate);
  comparison = detect::compare_channels(first.recording(), second.recording(), offset, whole);
  store().put(key, {reinterpret_cast<const char*>(&comparison), sizeof comparison});
  const std::scoped_lock lock(mutex_);
  return compared_[key] = comparison;
}

detect::Derivation ClipComparer::prove(const Entry& a, const Entry& b, const detect::Match& match) {
  const detect::CopyQuality own = quality_of(a), other = quality_of(b);
  if (!detect::have_comparable_channels(own, other))
    return {.reason = fmt::format("this one has {}, and the other {}", counted(own.channels, "channel"),
                                  other.channels)};
  const bool whole = match.cause != RuleId::repeat_excerpt;
  try {
    const detect::ChannelComparison comparison = compare_channels(a, b, match.offset, whole);
    return whole ? detect::prove_copy(own, other, comparison) : detect::prove_contained(comparison);
  } catch (const Error&) {
    return {.reason = kNotReadAgain};
  }
}

}  // namespace oddnote::scanning
