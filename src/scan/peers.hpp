#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scan/part.hpp"

namespace oddnote::scanning {

/// The part by which one upload is judged: the upload, last, and the first `members` items of `part`. Other
/// uploads are left out, since they must neither vouch for it nor blur its label. Of a large collection it
/// holds a sample: the upload's nearest items, its own label, the nearest labels, and others at random.
/// An upload with no label is given that of its nearest item.
Part peers_of(const Part& part, std::size_t members, std::size_t upload, std::uint64_t seed);

/// The labels that uploads claim, in rounds that are cheaper to judge at once than one by one. A round is so
/// small a share of the collection and of each label that it hardly moves the model. Uploads that are in no
/// round need `peers_of`: those of a small collection or of sequences, and copies of members.
std::vector<std::vector<Claim>> upload_rounds(const Part& part, std::size_t members);

/// The first `members` items of `part`, and then a round of uploads. Those are one cohort, so none vouches
/// for another.
Part with_round(const Part& part, std::size_t members, std::span<const Claim> round);

}  // namespace oddnote::scanning
