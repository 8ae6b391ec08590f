// Small pieces of the sentences that oddnote writes for people.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace oddnote {

/// "1 file", "2 files". Give `plural` where it is not the noun with an s.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

/// "a, b, c and 4 more".
std::string listed(const std::vector<std::string>& names, std::size_t most = 5);

/// With a capital and a full stop.
std::string sentence(std::string text);

/// "7.25 s" below a minute, then "1:07.3".
std::string clock_time(double seconds);

}  // namespace oddnote
