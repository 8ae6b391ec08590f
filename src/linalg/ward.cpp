#include "linalg/ward.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <tuple>

#include "linalg/memory.hpp"
#include "linalg/nearest.hpp"

namespace oddnote::linalg {
namespace {

constexpr std::size_t kWardLinks = 6;
constexpr float kWardTie = 1e-6F;  // so that equal points merge in pairs, and not one by one

// A cluster goes by the number of its first point, and lists the others in a chain.
class Agglomeration {
 public:
  Agglomeration(Matrix points, std::size_t largest)
      : largest_(largest), means_(std::move(points)), clusters_(means_.rows), next_(means_.rows) {
    const std::vector<Near> graph = neighbour_graph(means_, kWardLinks);
    for (std::size_t k = 0; k < graph.size(); ++k) {
      if (!graph[k].found()) continue;
      clusters_[k / kWardLinks].links.push_back(graph[k].index);
      clusters_[graph[k].index].links.push_back(k / kWardLinks);
    }
    for (std::size_t p = 0; p < means_.rows; ++p) clusters_[p].owner = clusters_[p].last = p;
    for (std::size_t p = 0; p < means_.rows; ++p) offer(p);
  }

  Dendrogram run() {
    Dendrogram tree;
    while (!offers_.empty()) {
      const auto [cost, a, b, size_a, size_b] = offers_.top();
      offers_.pop();
      if (clusters_[a].size != size_a) continue;
      if (clusters_[b].size == size_b) {
        merge(a, b);
        tree.nodes.push_back({a, clusters_[a].size});
      }
      offer(a);
    }
    Indices places(next_.size());
    for (std::size_t head = 0; head < clusters_.size(); ++head) {
      for (std::size_t k = 0, p = head; k < clusters_[head].size; ++k, p = next_[p]) {
        places[p] = tree.order.size();
        tree.order.push_back(p);
      }
    }
    for (Dendrogram::Node& node : tree.nodes) node.first = places[node.first];
    return tree;
  }

 private:
  struct Cluster {
    std::size_t size = 1;  ///< 0 once it is part of `owner`
    std::size_t owner = 0;
    std::size_t last = 0;
    Indices links;
  };
  // The cost, the two clusters, and their sizes, which tell whether the offer is out of date.
  using Offer = std::tuple<float, std::size_t, std::size_t, std::size_t, std::size_t>;

  std::size_t owner_of(std::size_t p) {
    while (clusters_[p].owner != p) p = clusters_[p].owner = clusters_[clusters_[p].owner].owner;
    return p;
  }

  // Queues the cheapest merge of `a`.
  void offer(std::size_t a) {
    Indices& links = clusters_[a].links;
    const std::size_t size = clusters_[a].size;
    for (std::size_t& link : links) link = owner_of(link);
    std::erase_if(links, [&](std::size_t b) { return b == a || size + clusters_[b].size > largest_; });
    std::ranges::sort(links);
    links.erase(std::unique(links.begin(), links.end()), links.end());
    for (const std::size_t b : links) prefetch(means_.row(b));
    Offer best;
    for (const std::size_t b : links) {
      const std::size_t other = clusters_[b].size;
      const float cost =
          (squared_distance(means_.row(a), means_.row(b)) + kWardTie) * size * other / (size + other);
      if (b == links[0] || cost < std::get<0>(best)) best = {cost, a, b, size, other};
    }
    if (!links.empty()) offers_.push(best);
  }

  void merge(std::size_t a, std::size_t b) {
    Cluster& kept = clusters_[a];
    Cluster& gone = clusters_[b];
    kept.size += gone.size;
    const float share = static_cast<float>(gone.size) / kept.size;
    for (float& value : means_.row(a)) value *= 1 - share;
    add_scaled(means_.row(a), means_.row(b), share);
    next_[kept.last] = b;
    kept.last = gone.last;
    kept.links.insert(kept.links.end(), gone.links.begin(), gone.links.end());
    gone = {.size = 0, .owner = a};
  }

  std::size_t largest_;
  Matrix means_;
  std::vector<Cluster> clusters_;
  Indices next_;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers_;
};

}  // namespace

Dendrogram ward_clusters(Matrix points, std::size_t largest) {
  return Agglomeration(std::move(points), largest).run();
}

}  // namespace oddnote::linalg
