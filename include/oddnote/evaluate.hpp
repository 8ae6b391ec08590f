// Measures the detectors on a collection by planting faults in it, and runs the papers' experiments.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "oddnote/dataset.hpp"
#include "oddnote/options.hpp"

namespace oddnote {

struct EvaluateOptions {
  /// As for a scan. Its `method` joins those that are compared, and its `threshold` applies to that one.
  Options scan;
  /// A table of known faults: `id`, and optionally `fault`. They are looked for, and left out of planting.
  std::filesystem::path truth;
  /// How often faults are planted anew. Left empty, each experiment takes its own number.
  std::optional<int> runs;
};

struct Evaluation {
  struct Table {
    std::string name;  ///< the stem of its file
    std::string title;
    std::vector<std::string> header;
    std::vector<std::vector<std::string>> rows;  ///< a figure that has no value is an empty cell
  };
  struct Plot {
    std::string name;  ///< the stem of its file
    std::string svg;
  };

  std::vector<Table> tables;
  std::vector<Plot> plots;
  std::vector<std::string> notes;
};

/// Runs every experiment that suits each input. Throws `Error` if one has no labels to plant faults in.
Evaluation evaluate(std::vector<Dataset> datasets, const EvaluateOptions& options = {});
Evaluation evaluate(std::span<const std::filesystem::path> inputs, const EvaluateOptions& options = {});

/// The tables and notes as Markdown, with columns lined up so that it also reads well in a terminal.
std::string evaluation_markdown(const Evaluation& evaluation);

/// Writes `evaluation.md`, a CSV file for each table and an SVG file for each plot, each whole or not at all.
void write_evaluation(const Evaluation& evaluation, const std::filesystem::path& folder);

}  // namespace oddnote
