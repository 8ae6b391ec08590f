#pragma once

#include <string_view>

#include "http/http.hpp"
#include "review/session.hpp"

namespace oddnote::review {

/// What the page gets for a request that has passed the gate. Never throws.
http::Reply answer(Session& session, const http::Request& request);

http::Reply refusal(int status, std::string_view cause);

}  // namespace oddnote::review
