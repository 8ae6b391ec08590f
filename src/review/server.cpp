// Who may ask. routes.cpp says what they get.
#include "review/server.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/random.h>

#include <array>

#include "io/text.hpp"
#include "oddnote/error.hpp"
#include "review/routes.hpp"

namespace oddnote::review {
namespace {

constexpr std::size_t kLongestRequest = std::size_t{128} << 20;  // a verdict on each of a million items

std::string random_token() {
  std::array<unsigned char, 24> bytes{};
  if (::getentropy(bytes.data(), bytes.size()) != 0) throw Error("the system gives no random numbers");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

// It takes as long wherever the two differ.
bool is_token(std::string_view given, std::string_view token) {
  if (given.size() != token.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < token.size(); ++i) difference |= given[i] ^ token[i];
  return difference == 0;
}

// Any port will do, since a forwarded one may differ from ours.
bool is_loopback(std::string_view host) {
  const std::size_t colon = host.find_last_not_of("0123456789");
  const std::string name = io::lower(colon != host.npos && host[colon] == ':' ? host.substr(0, colon) : host);
  return name == "127.0.0.1" || name == "localhost" || name == "[::1]";
}

std::optional<http::Reply> refusal_of(const http::Request& request, std::string_view token) {
  if (request.hosts.size() != 1 || !is_loopback(request.hosts[0]))
    return refusal(403, "this server answers only to 127.0.0.1 and localhost");
  for (const std::string& origin : request.origins) {
    if (origin != "http://" + request.hosts[0]) return refusal(403, "this server answers only its own page");
  }
  const auto given = request.query.find("token");
  if (given == request.query.end() || !is_token(given->second, token))
    return refusal(403, "open the address that oddnote printed, with its token");
  return std::nullopt;
}

}  // namespace

Server::Server(const std::filesystem::path& folder, int port, std::optional<Report> report)
    : session_(std::make_unique<Session>(std::filesystem::absolute(folder), std::move(report))) {
  const std::string token = random_token();
  listener_ = http::listen(
      port, {.refusal = [token](const http::Request& request) { return refusal_of(request, token); },
             .answer = [this](const http::Request& request) { return answer(*session_, request); },
             .headers = {{"Cache-Control", "no-store"},
                         {"Referrer-Policy", "same-origin"},
                         {"X-Content-Type-Options", "nosniff"}},
             .longest_body = kLongestRequest});
  address_ = fmt::format("http://127.0.0.1:{}/?token={}", listener_->port(), token);
}

Server::~Server() = default;

void Server::load() {
  session_->ledger.state(*session_->snapshot());
  session_->snapshot()->page();
}

}  // namespace oddnote::review
