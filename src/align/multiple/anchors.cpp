#include "align/multiple/anchors.hpp"

#include <algorithm>
#include <utility>

#include "align/multiple/correlation.hpp"

namespace oddnote::align {
namespace {

// These four are the values of Katoh et al.
constexpr std::size_t kPeakLags = 20;
constexpr std::size_t kAnchorWindow = 30;               // columns
constexpr float kWindowMatches = 0.7F * kAnchorWindow;  // make a window part of a stretch
constexpr std::size_t kLongestStretch = 150;            // columns; a longer one is cut up

struct Stretch {
  Cell start;
  std::size_t length = 0;
  double matches = 0;  // once chained, with those of the stretches before it
  const Stretch* previous = nullptr;
};

float expected_matches(std::span<const Profile::Entry> a, std::span<const Profile::Entry> b) {
  float sum = 0;
  for (const auto& x : a) {
    for (const auto& y : b) sum += x.code == y.code ? x.share * y.share : 0;
  }
  return sum;
}

// The first cell of each of the diagonals that correlate most, if it has matches enough for a window.
std::vector<Cell> peak_diagonals(const Profile& first, const Profile& second) {
  const std::vector<float> correlation = correlate(first, second);
  std::vector<std::size_t> peaks;
  for (std::size_t k = 0; k < correlation.size(); ++k) {
    if (correlation[k] > kWindowMatches) peaks.push_back(k);
  }
  std::ranges::stable_sort(peaks, std::greater(), [&](std::size_t k) { return correlation[k]; });
  peaks.resize(std::min(peaks.size(), kPeakLags));
  const std::size_t no_lag = first.width() - 1;
  std::vector<Cell> starts(peaks.size());
  std::ranges::transform(peaks, starts.begin(), [&](std::size_t k) {
    return k < no_lag ? Cell{no_lag - k, 0} : Cell{0, k - no_lag};
  });
  return starts;
}

void add_stretches(const Profile& first, const Profile& second, Cell corner,
                   std::vector<Stretch>& stretches) {
  const std::size_t length = std::min(first.width() - corner.row, second.width() - corner.column);
  std::vector<double> running(length + 1);
  for (std::size_t k = 0; k < length; ++k) {
    running[k + 1] =
        running[k] + expected_matches(first.in_column(corner.row + k), second.in_column(corner.column + k));
  }
  const auto window_matches = [&](std::size_t end) {
    return end <= length && running[end] - running[end - kAnchorWindow] > kWindowMatches;
  };
  for (std::size_t start = 0; start < length;) {
    std::size_t end = start + kAnchorWindow;
    if (!window_matches(end)) {
      ++start;
      continue;
    }
    while (end - start < kLongestStretch && window_matches(end + 1)) ++end;
    stretches.push_back(
        {{corner.row + start, corner.column + start}, end - start, running[end] - running[start]});
    start = end;
  }
}

// The stretches that follow one another in both profiles and together match most.
std::vector<Cell> best_chain(std::vector<Stretch> stretches) {
  std::ranges::sort(stretches, {}, [](const Stretch& s) { return std::pair(s.start.row, s.start.column); });
  const auto better = [](const Stretch& a, const Stretch* b) { return !b || a.matches > b->matches; };
  const Stretch* last = nullptr;
  for (Stretch& stretch : stretches) {
    for (const Stretch& other : std::span(stretches.data(), &stretch)) {
      const bool fits = other.start.row + other.length <= stretch.start.row &&
                        other.start.column + other.length <= stretch.start.column;
      if (fits && better(other, stretch.previous)) stretch.previous = &other;
    }
    if (stretch.previous) stretch.matches += stretch.previous->matches;
    if (better(stretch, last)) last = &stretch;
  }
  std::vector<Cell> middles;
  for (; last; last = last->previous) {
    middles.push_back({last->start.row + last->length / 2, last->start.column + last->length / 2});
  }
  std::ranges::reverse(middles);
  return middles;
}

}  // namespace

std::vector<Cell> find_anchors(const Profile& first, const Profile& second) {
  if (std::min(first.width(), second.width()) < kAnchorWindow) return {};
  std::vector<Stretch> stretches;
  for (const Cell corner : peak_diagonals(first, second)) add_stretches(first, second, corner, stretches);
  return best_chain(std::move(stretches));
}

}  // namespace oddnote::align
