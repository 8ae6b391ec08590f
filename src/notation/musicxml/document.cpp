#include "notation/musicxml/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.hpp"
#include "notation/limits.hpp"
#include "oddnote/error.hpp"

namespace oddnote::notation {
namespace {

struct DepthCheck : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& /*node*/) override {
    check_limit(depth() + 1, kMaxNesting, "levels of XML elements");
    return true;
  }
};

}  // namespace

pugi::xml_document parse_xml(std::string_view bytes) {
  check_limit(std::ranges::count(bytes, '<'), kMaxNodes, "XML tags");
  pugi::xml_document document;
  const auto result = document.load_buffer(
      bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_trim_pcdata | pugi::parse_embed_pcdata);
  if (!result)
    throw Error(fmt::format("byte {}: malformed XML: {}", result.offset, io::lower(result.description())));
  DepthCheck check;
  document.traverse(check);
  return document;
}

}  // namespace oddnote::notation
