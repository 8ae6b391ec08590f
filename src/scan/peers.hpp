#pragma once

#include <cstdint>

#include "scan/part.hpp"

namespace oddnote::scanning {

/// The part by which one upload is judged: the upload, last, and the first `members` items of `part`. Other
/// uploads are left out, since they must neither vouch for it nor blur its label. Of a large collection it
/// holds a sample: the upload's nearest items, its own label, the nearest labels, and others at random.
/// An upload with no label is given that of its nearest item.
Part peers_of(const Part& part, std::size_t members, std::size_t upload, std::uint64_t seed);

}  // namespace oddnote::scanning
