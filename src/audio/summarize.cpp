#include "audio/summarize.hpp"

#include <algorithm>
#include <iterator>

#include "audio/chord_tracker.hpp"
#include "audio/embedding/embedder.hpp"
#include "audio/fingerprinter.hpp"
#include "audio/paper_features.hpp"
#include "audio/rich_features.hpp"
#include "audio/stream.hpp"

namespace oddnote::audio {
namespace {

// The columns of the paper's MFCC-only set, out of a row of its full set.
template <class Value>
std::vector<Value> only_mfcc(const std::vector<Value>& row) {
  static const std::vector<std::string> names = PaperFeatures::names();
  std::vector<Value> kept;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (names[i].starts_with("mfcc")) kept.push_back(row[i]);
  }
  return kept;
}

}  // namespace

Summarizer::Summarizer(FeatureSet features, const std::string& model) : features_(features) {
  if (!model.empty()) model_.emplace(model);
}

ClipSummary Summarizer::operator()(const io::ByteSource& file) const {
  Fingerprinter fingerprinter;
  std::optional<RichFeatures> rich;
  std::optional<PaperFeatures> paper;
  std::optional<ChordTracker> chords;
  std::optional<Embedder> embedder;
  std::vector<Analyser*> analysers = {&fingerprinter};
  if (features_ == FeatureSet::rich) analysers.push_back(&rich.emplace());
  if (features_ == FeatureSet::paper || features_ == FeatureSet::mfcc) analysers.push_back(&paper.emplace());
  if (features_ == FeatureSet::chords) analysers.push_back(&chords.emplace());
  if (model_) analysers.push_back(&embedder.emplace(*model_));

  StreamFacts facts = stream_audio(file, analysers);

  ClipSummary summary{
      .info = std::move(facts.info), .health = facts.health, .fingerprint = fingerprinter.finish()};
  if (rich) summary.features = rich->finish();
  if (paper) summary.features = features_ == FeatureSet::mfcc ? only_mfcc(paper->finish()) : paper->finish();
  if (chords) {
    summary.chords = chords->finish();
    summary.chromagram = chords->chromagram();
  }
  if (embedder) std::ranges::copy(embedder->finish(), std::back_inserter(summary.features));
  return summary;
}

std::vector<std::string> Summarizer::feature_names() const {
  if (features_ == FeatureSet::chords) return {};
  std::vector<std::string> names =
      features_ == FeatureSet::rich ? RichFeatures::names() : PaperFeatures::names();
  if (features_ == FeatureSet::mfcc) names = only_mfcc(names);
  for (std::size_t i = 0; model_ && i < model_->dimension(); ++i)
    names.push_back("model" + std::to_string(i));
  return names;
}

std::string Summarizer::key() const {
  return std::to_string(static_cast<int>(features_)) + (model_ ? model_->key() : "");
}

}  // namespace oddnote::audio
