#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oddnote/monitor.hpp"
#include "oddnote/report.hpp"

namespace oddnote {

/// How to read a table where its header leaves a doubt.
struct TableOptions {
  std::filesystem::path
      root;  ///< where a manifest's files are, if its paths do not start from its own folder
  std::string path_column;
  std::string label_column;
  std::string label_separator;   ///< splits a cell into several labels
  std::filesystem::path labels;  ///< for a `.npy` matrix: a table, or a plain list, with a line for each row
  bool probabilities = false;    ///< the numeric columns are out-of-sample probabilities, named for labels
};

/// Has audio files summarised elsewhere. It must call `deliver(i, summary)` once for each `files[i]`, in any
/// order but never twice at once, with what `summarize_files` gave for that file under the same options.
using RemoteSummarizer =
    std::function<void(const std::vector<std::filesystem::path>& files,
                       const std::function<void(std::size_t, std::string_view)>& deliver)>;

struct Options {
  std::string method = "auto";
  std::uint64_t seed = 0;
  std::optional<double> threshold;  ///< flags the scores at or above it, in place of the method's own cut
  std::vector<Verdict> verdicts;    ///< of two on one item and label, the later holds

  std::string features;   ///< of audio: `rich`, `paper` or `mfcc`; empty picks the method's own
  std::string model;      ///< the name or file of a pretrained network, whose embedding joins the features
  bool versions = false;  ///< each label is one song, and its recordings are compared by their chords
  bool play_repeats = false;  ///< in `extract_sequences`; a scan always plays repeats out
  std::optional<int> track;   ///< the track, part or voice that holds the melody, from 1
  TableOptions table;

  int threads = 0;  ///< 0 uses all cores
  bool cache = true;
  Monitor monitor;
  RemoteSummarizer remote;
};

}  // namespace oddnote
