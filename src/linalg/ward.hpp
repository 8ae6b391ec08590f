#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "linalg/algebra.hpp"

namespace oddnote::linalg {

/// The clusters of a hierarchy, of which any two are nested or apart.
struct Dendrogram {
  struct Node {
    std::size_t first = 0;
    std::size_t size = 0;
  };

  Indices order;            ///< all points, such that each cluster is a run
  std::vector<Node> nodes;  ///< in the order of merging

  std::span<const std::size_t> points_of(Node node) const {
    return std::span(order).subspan(node.first, node.size);
  }
};

/// Ward's agglomerative clustering, up to clusters of `largest` points. Only clusters that the graph of
/// nearest neighbours links are merged, which keeps the time near n log n.
Dendrogram ward_clusters(Matrix points, std::size_t largest);

}  // namespace oddnote::linalg
