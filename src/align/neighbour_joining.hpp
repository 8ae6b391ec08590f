#pragma once

#include <cstddef>
#include <vector>

namespace oddnote::align {

/// Builds the neighbour-joining tree (Saitou and Nei 1987) of a symmetric table of distances with zeros on
/// its diagonal, and gives the length of the branches from each leaf to the root. The root is the node at
/// which the last three subtrees meet. A negative branch counts as 0. Needs three leaves; takes cubic time.
std::vector<double> neighbour_joining_depths(std::vector<std::vector<double>> distance);

}  // namespace oddnote::align
