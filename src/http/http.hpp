// An HTTP server on the loopback interface.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace oddnote::http {

struct Request {
  bool post = false;  ///< or else it only reads
  std::string path;
  std::map<std::string, std::string, std::less<>> query;
  std::vector<std::string> hosts, origins;  ///< the values of these two headers
  std::string_view body;
};

/// A body that need not be in memory. It is read on the thread that made it, and in part if a range is asked
/// for.
class Body {
 public:
  Body() = default;
  virtual ~Body() = default;
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;

  virtual std::size_t size() const = 0;
  /// Some bytes from `offset` on, which last until the next call. Offsets never fall.
  virtual std::string_view read(std::size_t offset) = 0;
};

struct Reply {
  int status = 200;
  std::string type;
  std::shared_ptr<Body> body;  ///< never empty
};

/// Both functions are called on many threads at once, and must not throw.
struct Site {
  /// Sees each request before its body is read, and may answer in place of `answer`.
  std::function<std::optional<Reply>(const Request&)> refusal;
  std::function<Reply(const Request&)> answer;
  std::multimap<std::string, std::string> headers;  ///< of every reply
  std::size_t longest_body = 0;
};

/// Serves until it is destroyed.
class Listener {
 public:
  Listener() = default;
  virtual ~Listener() = default;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  virtual int port() const = 0;
};

/// Listens on 127.0.0.1. Port 0 takes any that is free. Throws `Error`.
std::unique_ptr<Listener> listen(int port, const Site& site);

}  // namespace oddnote::http
