#pragma once

#include <memory>

#include "io/byte_source.hpp"
#include "oddnote/location.hpp"

namespace oddnote::io {

/// The bytes of the file, member or cell, of which a span or a piece is a part. Throws `Error`.
std::unique_ptr<ByteSource> open(const Location& location);

}  // namespace oddnote::io
