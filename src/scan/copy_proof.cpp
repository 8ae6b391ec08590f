#include "scan/copy_proof.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/random.hpp"
#include "core/wording.hpp"

namespace oddnote::scanning {
namespace {

using detect::as_variant;
using detect::Match;
using Result = detect::Derivation::Result;

Match with_cause(Match match, RuleId cause, std::string difference = {}) {
  match.cause = cause;
  match.difference = std::move(difference);
  match.differing = {};
  return match;
}

bool have_same_bytes(const Content& a, const Content& b) {
  return (a.clip || a.whole_file) && a.hash == b.hash;
}

/// What a file holds that is never compared.
const char* uncompared_streams(const StreamInfo& info) {
  if (info.has_video) return "this one has a picture too";
  if (info.audio_streams > 1) return "this one has further audio streams";
  return info.other_streams > 0 ? "this one has subtitles or other data too" : nullptr;
}

bool is_part_of_a_file(const Item& item) { return item.within.span || item.within.channel; }

/// Whether each further file of the item's row, such as a stem or a score, is in the other's row too.
bool has_partners_of(const Item& other, const Item& item) {
  return std::ranges::all_of(item.partners, [&](const Partner& partner) {
    return !partner.hash.empty() && std::ranges::count(other.partners, partner.hash, &Partner::hash) > 0;
  });
}

std::optional<Match> prove_clip(const Entry& item, const Entry& other, const Match& proposed, bool preferred,
                                ClipComparer& compare) {
  const Clip &own = *item.content.clip, &others = *other.content.clip;
  if (const char* streams = uncompared_streams(own.info)) return as_variant(proposed, streams);
  if (detect::is_copy(proposed) && is_part_of_a_file(other.item) && !is_part_of_a_file(item.item))
    return as_variant(proposed, "the other is only a part of its file");
  if (own.health.samples_digest == others.health.samples_digest) {
    const bool is_source = !is_lossless(own.info.codec) && is_lossless(others.info.codec);
    return is_source && !preferred ? as_variant(proposed, "the other is decoded from it")
                                   : with_cause(proposed, RuleId::repeat_same_sound);
  }
  const bool is_confirmed = !proposed.inferred && !detect::is_exact(proposed);
  std::optional<Match> match = is_confirmed ? proposed : compare(item, other, proposed);
  if (!match || match->a != proposed.a) return match;
  if (match->cause != RuleId::repeat_altered && match->cause != RuleId::repeat_excerpt) return match;
  detect::Derivation derivation = compare.prove(item, other, *match);
  if (derivation.result == Result::source && preferred)
    return with_cause(*match, match->cause, "in a form that holds nothing more");
  if (derivation.result == Result::copy)
    return with_cause(*match, match->cause, std::move(derivation.reason));
  match->differing = derivation.differing;
  return as_variant(*match, std::move(derivation.reason));
}

/// The aspects of a score or a sheet that `other` lacks or has otherwise.
std::vector<std::string> aspects_not_held(const Holdings& own, const Holdings& other) {
  std::vector<std::string> aspects;
  for (const Holding& holding : own) {
    if (holding.tag || std::ranges::count(other, holding) > 0) continue;
    if (holding.aspect == "notes") return {"notes"};  // all else is tied to them, and so differs too
    if (std::ranges::count(aspects, holding.aspect) == 0) aspects.emplace_back(holding.aspect);
  }
  return aspects;
}

/// Many songs share their chords, so a title or a label tells two sheets apart.
bool are_other_songs(const Entry& a, const Entry& b) {
  const auto differ = [](const auto& x, const auto& y) { return !x.empty() && !y.empty() && x != y; };
  return !a.content.score && a.content.sequence.alphabet == Alphabet::chords &&
         (differ(a.content.title, b.content.title) || differ(a.labels(), b.labels()));
}

Match prove_piece(const Entry& item, const Entry& other, const Match& proposed) {
  const Holdings &own = item.content.holdings, &others = other.content.holdings;
  if (own.empty() || proposed.cause == RuleId::repeat_altered)
    return as_variant(proposed, "its notes differ");
  if (const std::vector<std::string> aspects = aspects_not_held(own, others); !aspects.empty())
    return as_variant(proposed, aspects[0] == "notes"
                                    ? "they are held for other lengths, or divided into other parts"
                                    : fmt::format("it differs in its {}", listed(aspects)));
  if (are_other_songs(item, other)) return as_variant(proposed, "it is filed as another song");
  const std::vector<std::string> more = aspects_not_held(others, own);
  if (proposed.cause == RuleId::repeat_excerpt && std::ranges::count(more, "notes") > 0) return proposed;
  return with_cause(proposed, RuleId::repeat_equal, listed(more));
}

}  // namespace

bool name_one_file(const Entry& a, const Entry& b) {
  std::error_code ignored;
  return have_same_bytes(a.content, b.content) && a.item.within == b.item.within &&
         !std::filesystem::is_symlink(a.item.file, ignored) &&
         std::filesystem::canonical(a.item.file, ignored) == std::filesystem::canonical(b.item.file, ignored);
}

std::uint64_t digest_of_extras(const Entry& entry) {
  std::uint64_t digest = entry.item.text_digest;
  for (const Holding& holding : entry.content.holdings) {
    if (!holding.tag) digest += Random::mix(holding.digest);
  }
  return digest;
}

std::optional<Match> prove_repeat(const Entry& item, const Entry& other, const Match& proposed,
                                  bool preferred, ClipComparer& compare) {
  if (!detect::is_copy(proposed) && proposed.cause != RuleId::repeat_excerpt) return proposed;
  // Such rows give one file several captions or events.
  if (name_one_file(item, other) &&
      (item.item.row_digest != other.item.row_digest || item.item.text_digest != other.item.text_digest ||
       item.labels() != other.labels()))
    return std::nullopt;
  if (item.item.text_digest != 0 && item.item.text_digest != other.item.text_digest)
    return as_variant(proposed, "its row has other text");
  if (!has_partners_of(other.item, item.item)) return as_variant(proposed, "its row names other files too");
  if (have_same_bytes(item.content, other.content)) return with_cause(proposed, RuleId::repeat_identical);
  if (item.content.clip) return prove_clip(item, other, proposed, preferred, compare);
  return item.content.is_notation() ? prove_piece(item, other, proposed) : proposed;
}

}  // namespace oddnote::scanning
