#pragma once

#include <string_view>

namespace oddnote {

/// The program's version, such as "1.2.0".
std::string_view version();

}  // namespace oddnote
