#include "detect/labels/nearest.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "detect/labels/kernels.hpp"
#include "dsp/kernels.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr std::size_t kSmallestCell = 64;
constexpr int kSplitRounds = 3;
constexpr std::size_t kQueriesPerCell = 48;  // in one batch, so that each cell's product is worth its cost

// Two-means held to halves: sorts `rows` along the line between the halves' means, a few times over.
void split_cells(const Matrix& points, std::span<std::size_t> rows, std::size_t cell_size,
                 std::vector<Indices>& cells) {
  if (rows.size() <= cell_size) {
    cells.emplace_back(rows.begin(), rows.end());
    return;
  }
  const std::size_t half = (rows.size() / 2 + kPanelWidth - 1) / kPanelWidth * kPanelWidth;
  std::vector<std::pair<float, std::size_t>> places(rows.size());
  for (int round = 0; round < kSplitRounds; ++round) {
    std::vector<float> line = mean_of_rows(points, rows.first(half));
    add_scaled(line, mean_of_rows(points, rows.subspan(half)), -1);
    for (std::size_t i = 0; i < rows.size(); ++i) places[i] = {dsp::dot(line, points.row(rows[i])), rows[i]};
    std::nth_element(places.begin(), places.begin() + half, places.end());
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = places[i].second;
  }
  split_cells(points, rows.first(half), cell_size, cells);
  split_cells(points, rows.subspan(half), cell_size, cells);
}

}  // namespace

void keep_nearest(std::span<Near> best, Near candidate) {
  if (candidate.distance >= best.back().distance) return;
  std::size_t place = best.size() - 1;
  for (; place > 0 && best[place - 1].distance > candidate.distance; --place) best[place] = best[place - 1];
  best[place] = candidate;
}

NearestIndex::NearestIndex(const Matrix& points, std::span<const float> scales) : size_(points.rows) {
  Indices rows = all_below(size_);
  std::vector<Indices> parts;
  split_cells(points, rows, std::max(kSmallestCell, static_cast<std::size_t>(2 * std::sqrt(size_))), parts);
  Matrix centres(parts.size(), points.columns);
  for (const Indices& part : parts) {
    std::ranges::copy(mean_of_rows(points, part), centres.row(cells_.size()).begin());
    Cell& cell = cells_.emplace_back(Cell{part, {}, Factor(gather(points, part))});
    for (const std::size_t point : part) cell.scales.push_back(scales.empty() ? 1 : scales[point]);
  }
  centres_ = Factor(centres);
}

// Per cell: the places in `rows` of the queries that open it.
std::vector<Indices> NearestIndex::visitors(const Matrix& queries, std::span<const std::size_t> rows,
                                            std::size_t budget) const {
  if (budget >= size_) return std::vector<Indices>(cells_.size(), all_below(rows.size()));
  std::vector<Indices> visitors(cells_.size());
  const Matrix distances = centres_.distances(gather(queries, rows));
  std::vector<Near> nearest(std::max<std::size_t>(1, budget * cells_.size() / size_));
  for (std::size_t q = 0; q < rows.size(); ++q) {
    std::ranges::fill(nearest, Near{});
    for (std::uint32_t c = 0; c < cells_.size(); ++c) keep_nearest(nearest, {c, distances(q, c)});
    for (const Near& cell : nearest) visitors[cell.index].push_back(q);
  }
  return visitors;
}

std::vector<Near> NearestIndex::find(const Matrix& queries, std::span<const std::size_t> rows,
                                     const Search& search) const {
  std::vector<Near> results(rows.size() * search.count);
  const std::size_t batch = kQueriesPerCell * (4 + size_ / search.budget);
  parallel_for((rows.size() + batch - 1) / batch, [&](std::size_t b) {
    const std::size_t first = b * batch;
    const auto mine = rows.subspan(first, std::min(batch, rows.size() - first));
    const std::vector<Indices> lists = visitors(queries, mine, search.budget);
    for (std::size_t c = 0; c < cells_.size(); ++c) {
      const Cell& cell = cells_[c];
      Indices visiting = lists[c];
      for (std::size_t& place : visiting) place = mine[place];
      const Matrix distances = cell.factor.distances(gather(queries, visiting));
      for (std::size_t v = 0; v < visiting.size(); ++v) {
        const std::size_t query = first + lists[c][v];
        const auto best = std::span(results).subspan(query * search.count, search.count);
        const std::span<const float> row = distances.row(v);
        for (std::size_t p = 0; p < row.size(); ++p) {
          const float distance = row[p] * cell.scales[p];
          if (distance >= best.back().distance) continue;
          if (search.allows && !search.allows(query, cell.points[p])) continue;
          keep_nearest(best, {static_cast<std::uint32_t>(cell.points[p]), distance});
        }
      }
    }
  });
  return results;
}

}  // namespace oddnote::detect::labels
