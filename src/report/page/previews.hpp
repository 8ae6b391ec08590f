#pragma once

#include <vector>

#include "audio/preview.hpp"
#include "report/page/catalogue.hpp"

namespace oddnote::report {

/// Typical clips that the page offers for each label.
inline constexpr std::size_t kExamplesPerLabel = 2;

struct ItemPreview {
  const ItemResult* item = nullptr;
  audio::Preview preview;
};

/// Excerpts of the top findings and of their examples, at most one for each item.
std::vector<ItemPreview> make_previews(const Catalogue& catalogue);

}  // namespace oddnote::report
