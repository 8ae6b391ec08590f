#pragma once

#include "oddnote/span.hpp"

namespace oddnote {

inline double length_of(Span span) { return span.end - span.start; }

}  // namespace oddnote
