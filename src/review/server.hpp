#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "oddnote/report.hpp"

namespace oddnote::http {
class Listener;
}

namespace oddnote::review {

class Session;

/// Serves the review page of the report in `folder` on this machine, with the collection behind it, until it
/// is destroyed.
class Server {
 public:
  /// Port 0 takes any that is free. `report` is the folder's own if the caller still has it, since it may
  /// hold content that is in no file. Throws `Error`.
  Server(const std::filesystem::path& folder, int port, std::optional<Report> report = {});
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// With the token that every request needs.
  const std::string& address() const { return address_; }

  /// Reads the report and its verdicts now, rather than at the first request. Throws `Error`.
  void load();

 private:
  std::unique_ptr<Session> session_;
  std::unique_ptr<http::Listener> listener_;
  std::string address_;
};

}  // namespace oddnote::review
