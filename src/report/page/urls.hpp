#pragma once

#include <string>
#include <string_view>

namespace oddnote::report {

std::string base64(std::string_view bytes);

std::string data_url(std::string_view mime, std::string_view bytes);

/// `path` is absolute, and may hold any bytes.
std::string file_url(std::string_view path);

}  // namespace oddnote::report
