#pragma once

#include <memory>

#include "http/http.hpp"
#include "oddnote/report.hpp"

namespace oddnote::review {

/// An item's sound as a WAV file of 16 bits, which every browser plays and can seek in. Only the part that is
/// read gets decoded. Mono and stereo stay as they are, and more channels are mixed. Throws `Error`.
std::shared_ptr<http::Body> sound_of(const ItemResult& item);

}  // namespace oddnote::review
