#include "evaluate/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

#include "io/text.hpp"

namespace oddnote::evaluating {
namespace {

// The frame, in pixels. The legend stands to the right of it.
constexpr double kFrameLeft = 70;
constexpr double kFrameRight = 530;
constexpr double kFrameTop = 44;
constexpr double kFrameBottom = 404;
constexpr double kLegendLeft = kFrameRight + 20;
constexpr double kLineHeight = 20;
constexpr double kLetterWidth = 7.5;
constexpr double kMostTicks = 6;
// Okabe and Ito's colours, which stay apart for colour-blind readers. Past them, lines are dashed.
constexpr std::array<std::string_view, 7> kSeriesColours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                            "#e69f00", "#56b4e9", "#000000"};

bool is_drawable(const std::array<double, 2>& point) {
  return std::isfinite(point[0]) && std::isfinite(point[1]);
}

// Runs between whole multiples of a step, which is 1, 2 or 5 times a power of ten.
class Axis {
 public:
  Axis(const Chart& chart, std::size_t coordinate, double from, double to) : from_(from), to_(to) {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (const Series& series : chart.series) {
      for (const auto& point : series.points) {
        if (!is_drawable(point)) continue;
        low = std::min(low, point[coordinate]);
        high = std::max(high, point[coordinate]);
      }
    }
    if (low > high) low = high = 0;
    const double least = (high > low ? high - low : 1) / kMostTicks;
    const double decade = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {10, 5, 2, 1}) {
      if (factor * decade >= least) step_ = factor * decade;
    }
    first_ = std::floor(low / step_);
    steps_ = std::max(1, static_cast<int>(std::ceil(high / step_) - first_));
  }

  int steps() const { return steps_; }
  double tick(int i) const { return (first_ + i) * step_; }
  double pixel(double value) const { return std::lerp(from_, to_, (value / step_ - first_) / steps_); }

 private:
  double from_;
  double to_;
  double step_ = 1;
  double first_ = 0;
  int steps_ = 1;
};

std::string svg_text(double x, double y, std::string_view attributes, std::string_view text) {
  std::string element = fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>)", x, y, attributes);
  for (const char c : io::printable(text)) {
    element += c == '<' || c == '>' || c == '&' ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return element + "</text>\n";
}

std::string svg_grid(const Axis& x, const Axis& y) {
  std::string svg;
  std::string lines;
  for (int i = 0; i <= x.steps(); ++i) {
    const double at = x.pixel(x.tick(i));
    lines += fmt::format("M{:.1f} {}V{}", at, kFrameTop, kFrameBottom);
    svg +=
        svg_text(at, kFrameBottom + kLineHeight, R"(text-anchor="middle")", fmt::format("{:g}", x.tick(i)));
  }
  for (int i = 0; i <= y.steps(); ++i) {
    const double at = y.pixel(y.tick(i));
    lines += fmt::format("M{} {:.1f}H{}", kFrameLeft, at, kFrameRight);
    svg += svg_text(kFrameLeft - kLetterWidth, at, R"(text-anchor="end" dy="0.35em")",
                    fmt::format("{:g}", y.tick(i)));
  }
  return svg + fmt::format("<path d=\"{}\" stroke=\"#ddd\"/>\n", lines);
}

// A dot is a stroke of no length with round ends.
std::string svg_series(const Series& series, std::size_t index, const Axis& x, const Axis& y) {
  std::string path;
  for (const auto& point : series.points) {
    if (!is_drawable(point)) continue;
    const bool moves = path.empty() || !series.joined;
    path += fmt::format("{}{:.1f} {:.1f}{}", moves ? 'M' : 'L', x.pixel(point[0]), y.pixel(point[1]),
                        moves ? "h0" : "");
  }
  const double row = kFrameTop + kLineHeight * (static_cast<double>(index) + 0.5);
  path += series.joined ? fmt::format("M{} {}h20", kLegendLeft, row)
                        : fmt::format("M{} {}h0", kLegendLeft + 10, row);
  const bool dashed = series.joined && index >= kSeriesColours.size();
  return fmt::format(
             "<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\" stroke-linecap=\"round\"{}/>\n",
             path, kSeriesColours[index % kSeriesColours.size()], series.joined ? 2 : 5,
             dashed ? R"( stroke-dasharray="5 5")" : "") +
         svg_text(kLegendLeft + 28, row, R"(dy="0.35em")", series.name);
}

}  // namespace

std::string draw_svg(const Chart& chart) {
  const Axis x(chart, 0, kFrameLeft, kFrameRight);
  const Axis y(chart, 1, kFrameBottom, kFrameTop);
  double width = kFrameLeft + kLetterWidth * static_cast<double>(chart.title.size());
  width = std::max(width, kLegendLeft);
  for (const Series& series : chart.series) {
    width = std::max(width, kLegendLeft + 40 + kLetterWidth * static_cast<double>(series.name.size()));
  }
  const double height = std::max(kFrameBottom + 3 * kLineHeight,
                                 kFrameTop + kLineHeight * static_cast<double>(chart.series.size()));

  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      "font-family=\"sans-serif\" font-size=\"13\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
      width, height);
  svg += svg_text(kFrameLeft, kFrameTop - kLineHeight, R"(font-weight="bold")", chart.title);
  svg += svg_text((kFrameLeft + kFrameRight) / 2, kFrameBottom + 2 * kLineHeight, R"(text-anchor="middle")",
                  chart.x_label);
  svg += svg_text(-(kFrameTop + kFrameBottom) / 2, kLineHeight,
                  R"svg(text-anchor="middle" transform="rotate(-90)")svg", chart.y_label);
  svg += svg_grid(x, y);
  for (std::size_t i = 0; i < chart.series.size(); ++i) svg += svg_series(chart.series[i], i, x, y);
  return svg + "</svg>\n";
}

}  // namespace oddnote::evaluating
