// Hands scores, sheets and rows of symbols to the finders of repeats, of versions and of styles.
#pragma once

#include "scan/part.hpp"

namespace oddnote::scanning {

/// In each match, `a` is the one that adds nothing.
void add_piece_repeats(std::span<const Entry> entries, Matches& all);

/// The whole scores by which some entries are compared, or none if `--track` asks for one line of each.
std::vector<const ScoreSketch*> scores_of(std::span<const Entry> entries, std::span<const std::size_t> chosen,
                                          const Options& options);

/// Settles whether the labels of a part with sequences name pieces or styles, and says so. For styles it adds
/// the features.
void choose_label_meaning(Part& part, const Options& options, std::vector<std::string>& notes);

}  // namespace oddnote::scanning
