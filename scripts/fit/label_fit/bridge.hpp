#pragma once

#include <map>
#include <string>

inline std::map<std::string, double>& constants() {
  static std::map<std::string, double> all;
  return all;
}

/// Stands in for a `constexpr` number, and reads the table each time.
template <class Number>
class Tunable {
 public:
  Tunable(const char* name, double value) : value_(&(constants()[name] = value)) {}
  Number operator()() const { return static_cast<Number>(*value_); }

 private:
  const double* value_;
};
