#pragma once

#include <pugixml.hpp>
#include <string_view>

namespace oddnote::notation {

/// Parses XML in any of its standard encodings. No DTD is fetched and no declared entity expanded.
/// Throws `Error`, with the byte, if it is malformed or nested too deeply.
pugi::xml_document parse_xml(std::string_view bytes);

}  // namespace oddnote::notation
