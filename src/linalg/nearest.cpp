#include "linalg/nearest.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "dsp/kernels.hpp"
#include "linalg/kernels.hpp"
#include "linalg/memory.hpp"

namespace oddnote::linalg {
namespace {

constexpr std::size_t kSmallestCell = 64;
constexpr std::size_t kLargestCell = 256;
constexpr std::size_t kCentresPerCell = 128;  // that a query meets for each cell that it opens
constexpr std::size_t kVisitorsAtOnce = 4 * kStripHeight;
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
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i + kPrefetchRows < rows.size()) prefetch(points.row(rows[i + kPrefetchRows]));
      places[i] = {dsp::dot(line, points.row(rows[i])), rows[i]};
    }
    std::nth_element(places.begin(), places.begin() + half, places.end());
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = places[i].second;
  }
  split_cells(points, rows.first(half), cell_size, random, cells);
  split_cells(points, rows.subspan(half), cell_size, random, cells);
}

// Taking the nearest again and again beats one pass, whose branches cannot be predicted.
void keep_allowed(std::span<float> distances, const Indices& points, const NearestIndex::Search& search,
                  std::size_t query, std::span<Near> best) {
  for (std::size_t p = 0; (p = least_below(distances, best.back().distance)) < distances.size();) {
    const float distance = std::exchange(distances[p], Near().distance);
    if (search.query_tags.empty() || search.query_tags[query] != search.point_tags[points[p]])
      keep_nearest(best, {static_cast<std::uint32_t>(points[p]), distance});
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
  const auto cell_size =
      std::clamp(static_cast<std::size_t>(2 * std::sqrt(size_)), kSmallestCell, kLargestCell);
  split_cells(points, rows, cell_size, nullptr, parts);
  Matrix centres(parts.size(), points.columns);
  for (const Indices& part : parts) {
    std::ranges::copy(mean_of_rows(points, part), centres.row(cells_.size()).begin());
    Cell& cell = cells_.emplace_back(Cell{part, {}, PackedMatrix(gather(points, part))});
    for (const std::size_t point : part) cell.scales.push_back(scales.empty() ? 1 : scales[point]);
  }
  if (cells_.size() > 1) centres_ = std::make_unique<NearestIndex>(centres);
}

// Queries that are searched together. They stay where they are in their matrix.
struct NearestIndex::Batch {
  std::size_t columns;
  std::vector<const float*> rows;
  std::vector<float> squares;
};

// Per cell: the queries that open it.
std::vector<Indices> NearestIndex::visitors(const Batch& batch, std::size_t budget) const {
  if (budget >= size_ || !centres_) return std::vector<Indices>(cells_.size(), all_below(batch.rows.size()));
  const std::size_t count = std::max<std::size_t>(1, budget * cells_.size() / size_);
  std::vector<Near> nearest(batch.rows.size() * count);
  centres_->find(batch, {count, count * kCentresPerCell}, nearest);
  std::vector<Indices> visitors(cells_.size());
  for (std::size_t k = 0; k < nearest.size(); ++k) {
    if (nearest[k].found()) visitors[nearest[k].index].push_back(k / count);
  }
  return visitors;
}

void NearestIndex::find(const Batch& batch, const Search& search, std::span<Near> results) const {
  const std::vector<Indices> lists = visitors(batch, search.budget);
  std::array<const float*, kVisitorsAtOnce> rows;
  std::array<float, kVisitorsAtOnce> squares;
  Matrix distances;
  for (std::size_t c = 0; c < cells_.size(); ++c) {
    const Cell& cell = cells_[c];
    for (std::span<const std::size_t> rest = lists[c]; !rest.empty(); rest = rest.subspan(distances.rows)) {
      const std::size_t count = std::min(kVisitorsAtOnce, rest.size());
      for (std::size_t v = 0; v < count; ++v) {
        rows[v] = batch.rows[rest[v]];
        squares[v] = batch.squares[rest[v]];
        prefetch({rows[v], batch.columns});
      }
      cell.packed.distances(std::span(rows).first(count), squares, distances);
      for (std::size_t v = 0; v < count; ++v) {
        dsp::multiply(distances.row(v), cell.scales, distances.row(v));
        keep_allowed(distances.row(v), cell.points, search, rest[v],
                     results.subspan(rest[v] * search.count, search.count));
      }
    }
  }
}

std::vector<Near> NearestIndex::find(const Matrix& queries, std::span<const std::size_t> rows,
                                     const Search& search) const {
  std::vector<Near> results(rows.size() * search.count);
  const std::size_t most = kQueriesPerCell * (4 + size_ / search.budget);
  parallel_for((rows.size() + most - 1) / most, [&](std::size_t b) {
    const std::size_t first = b * most;
    const std::size_t count = std::min(most, rows.size() - first);
    Batch batch{queries.columns};
    for (const std::size_t r : rows.subspan(first, count)) {
      batch.rows.push_back(queries.row(r).data());
      batch.squares.push_back(dsp::dot(queries.row(r), queries.row(r)));
    }
    Search mine = search;
    if (!mine.query_tags.empty()) mine.query_tags = mine.query_tags.subspan(first, count);
    find(batch, mine, std::span(results).subspan(first * search.count, count * search.count));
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
