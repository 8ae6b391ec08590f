#pragma once

#include <vector>

#include "audio/preview.hpp"
#include "report/page/catalogue.hpp"

namespace oddnote::report {

struct ItemPreview {
  const ItemResult* item = nullptr;
  audio::Preview preview;
};

/// Excerpts of the top findings and of their examples, at most one for each item.
std::vector<ItemPreview> make_previews(const Catalogue& catalogue);

}  // namespace oddnote::report
