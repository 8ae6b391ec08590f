// Hands entries to the finders of versions.
#include "scan/ties.hpp"

namespace oddnote::scanning {

Matches find_versions(std::span<const Entry>, const Matches&, const Options&) { return {}; }

}  // namespace oddnote::scanning
