#include "audio/clip_summary.hpp"

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "oddnote/error.hpp"

namespace oddnote::audio {

std::string ClipSummary::to_bytes() const {
  std::ostringstream stream;
  cereal::PortableBinaryOutputArchive{stream}(*this);
  return std::move(stream).str();
}

ClipSummary ClipSummary::from_bytes(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  ClipSummary summary;
  try {
    cereal::PortableBinaryInputArchive{stream}(summary);
  } catch (const cereal::Exception&) {
    throw Error("the summary of a clip is incomplete");
  }
  return summary;
}

}  // namespace oddnote::audio
