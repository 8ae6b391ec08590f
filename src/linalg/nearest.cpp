#include "linalg/nearest.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "dsp/kernels.hpp"
#include "linalg/kernels.hpp"

namespace oddnote::linalg {
namespace {

constexpr std::size_t kSmallestCell = 64;
constexpr int kSplitRounds = 3;
constexpr std::size_t kGraphPartitions = 6;
constexpr std::size_t kQueriesPerCell = 48;  // in one batch, so that each cell's product is worth its cost

// Halves `rows` along a line until they are few. With `random`, the line runs through two of them, as in a
// random-projection tree. Without, it joins the halves' means, a few times over: two-means held to halves.
void split_cells(const Matrix& points, std::span<std::size_t> rows, std::size_t cell_size, Random* random,
                 std::vector<Indices>& cells) {
  if (rows.size() <= cell_size) {
    cells.emplace_back(rows.begin(), rows.end());
    return;
  }
  const std::size_t half = (rows.size() / 2 + kPanelWidth - 1) / kPanelWidth * kPanelWidth;
  std::vector<std::pair<float, std::size_t>> places(rows.size());
  for (int round = 0; round < (random != nullptr ? 1 : kSplitRounds); ++round) {
    const Indices ends = random != nullptr ? picked(rows, random->sample(rows.size(), 2)) : Indices{};
    const std::span<const std::size_t> poles = ends.empty() ? rows : std::span<const std::size_t>(ends);
    const std::size_t middle = ends.empty() ? half : 1;
    std::vector<float> line = mean_of_rows(points, poles.first(middle));
    add_scaled(line, mean_of_rows(points, poles.subspan(middle)), -1);
    for (std::size_t i = 0; i < rows.size(); ++i) places[i] = {dsp::dot(line, points.row(rows[i])), rows[i]};
    std::nth_element(places.begin(), places.begin() + half, places.end());
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = places[i].second;
  }
  split_cells(points, rows.first(half), cell_size, random, cells);
  split_cells(points, rows.subspan(half), cell_size, random, cells);
}

void keep_allowed(std::span<const float> distances, const Indices& points, const NearestIndex::Search& search,
                  std::size_t query, std::span<Near> best) {
  float worst = best.back().distance;
  for (std::size_t p = 0; p < distances.size(); ++p) {
    if (distances[p] >= worst) continue;
    if (!search.query_tags.empty() && search.query_tags[query] == search.point_tags[points[p]]) continue;
    keep_nearest(best, {static_cast<std::uint32_t>(points[p]), distances[p]});
    worst = best.back().distance;
  }
}

// Offers each point of `cell` the others. Centred on the cell, dot products keep small distances apart.
void link_cell(const Matrix& points, const Indices& cell, std::size_t count, std::span<Near> graph) {
  Matrix centred = gather(points, cell);
  const std::vector<float> mean = mean_of_rows(points, cell);
  for (std::size_t r = 0; r < centred.rows; ++r) add_scaled(centred.row(r), mean, -1);
  const Matrix distances = PackedMatrix(centred).distances(centred);
  for (std::size_t a = 0; a < cell.size(); ++a) {
    const std::span<Near> best = graph.subspan(cell[a] * count, count);
    for (std::size_t b = 0; b < cell.size(); ++b) {
      if (a == b || distances(a, b) >= best.back().distance) continue;
      const auto known = [&](const Near& near) { return near.found() && near.index == cell[b]; };
      if (std::ranges::any_of(best, known)) continue;
      keep_nearest(best, {static_cast<std::uint32_t>(cell[b]),
                          squared_distance(points.row(cell[a]), points.row(cell[b]))});
    }
  }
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
  split_cells(points, rows, std::max(kSmallestCell, static_cast<std::size_t>(2 * std::sqrt(size_))), nullptr,
              parts);
  Matrix centres(parts.size(), points.columns);
  for (const Indices& part : parts) {
    std::ranges::copy(mean_of_rows(points, part), centres.row(cells_.size()).begin());
    Cell& cell = cells_.emplace_back(Cell{part, {}, PackedMatrix(gather(points, part))});
    for (const std::size_t point : part) cell.scales.push_back(scales.empty() ? 1 : scales[point]);
  }
  centres_ = PackedMatrix(centres);
}

// Per cell: the queries that open it.
std::vector<Indices> NearestIndex::visitors(const Matrix& queries, std::size_t budget) const {
  if (budget >= size_) return std::vector<Indices>(cells_.size(), all_below(queries.rows));
  std::vector<Indices> visitors(cells_.size());
  const Matrix distances = centres_.distances(queries);
  std::vector<Near> nearest(std::max<std::size_t>(1, budget * cells_.size() / size_));
  for (std::size_t q = 0; q < queries.rows; ++q) {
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
    const Matrix mine = gather(queries, rows.subspan(first, std::min(batch, rows.size() - first)));
    const std::vector<Indices> lists = visitors(mine, search.budget);
    for (std::size_t c = 0; c < cells_.size(); ++c) {
      const Cell& cell = cells_[c];
      Matrix distances = lists[c].size() == mine.rows ? cell.packed.distances(mine)
                                                      : cell.packed.distances(gather(mine, lists[c]));
      for (std::size_t v = 0; v < distances.rows; ++v) {
        const std::size_t query = first + lists[c][v];
        dsp::multiply(distances.row(v), cell.scales, distances.row(v));
        keep_allowed(distances.row(v), cell.points, search, query,
                     std::span(results).subspan(query * search.count, search.count));
      }
    }
  });
  return results;
}

std::vector<Near> neighbour_graph(const Matrix& points, std::size_t count) {
  std::vector<std::vector<Indices>> partitions(points.rows <= kSmallestCell ? 1 : kGraphPartitions);
  parallel_for(partitions.size(), [&](std::size_t p) {
    Indices rows = all_below(points.rows);
    Random random(p);
    split_cells(points, rows, kSmallestCell, &random, partitions[p]);
  });
  std::vector<Near> graph(points.rows * count);
  for (const std::vector<Indices>& cells : partitions) {
    parallel_for(cells.size(), [&](std::size_t c) { link_cell(points, cells[c], count, graph); });
  }
  return graph;
}

}  // namespace oddnote::linalg
