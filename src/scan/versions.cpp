// Hands entries to the finders of versions.
#include "scan/pieces.hpp"
#include "scan/ties.hpp"

namespace oddnote::scanning {

Matches find_versions(std::span<const Entry> entries, const Matches& repeats, const Options& options) {
  Matches links;
  add_piece_versions(entries, repeats, options, links);
  return links;
}

}  // namespace oddnote::scanning
