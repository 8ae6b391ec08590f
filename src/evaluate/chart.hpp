#pragma once

#include <array>
#include <string>
#include <vector>

namespace oddnote::evaluating {

struct Series {
  std::string name;                           ///< for the legend
  std::vector<std::array<double, 2>> points;  ///< x and y; a point that is not finite is left out
  bool joined = true;                         ///< a line through the points, or else a dot for each
};

struct Chart {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series;
};

/// A self-contained SVG document whose axes fit the points. Any text is safe in it.
std::string draw_svg(const Chart& chart);

}  // namespace oddnote::evaluating
