#include "oddnote/version.hpp"

namespace oddnote {

std::string_view version() { return ODDNOTE_VERSION; }

}  // namespace oddnote
