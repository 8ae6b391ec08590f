#include "notation/limits.hpp"

#include <fmt/format.h>

#include "oddnote/error.hpp"

namespace oddnote::notation {

void check_limit(std::size_t count, std::size_t limit, const char* what) {
  if (count > limit) throw Error(fmt::format("over the limit of {} {}", limit, what));
}

}  // namespace oddnote::notation
