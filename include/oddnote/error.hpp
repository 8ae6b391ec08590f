#pragma once

#include <stdexcept>

namespace oddnote {

/// A wrong call or unusable input. The message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The caller's `Monitor::cancelled` returned true.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace oddnote
