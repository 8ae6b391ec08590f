// Hands a part to its detector.
#include <fmt/core.h>

#include "detect/covers/covers.hpp"
#include "detect/groups/groups.hpp"
#include "detect/groups/paper/paper.hpp"
#include "detect/labels/labels.hpp"
#include "detect/labels/paper/paper.hpp"
#include "oddnote/error.hpp"
#include "scan/part.hpp"

namespace oddnote::scanning {

bool method_suits(std::string_view method, const Part& part) {
  return method == "auto" || detect::is_paper_label_method(method) != part.has_sequences();
}

Judgements judge_part(const Part& part, const JudgeOptions& options) {
  if (!method_suits(options.method, part)) {
    throw Error(fmt::format("the method {} is for {}, and the input holds {}", options.method,
                            part.has_sequences() ? "audio and features" : "sequences",
                            part.has_sequences() ? "sequences" : medium_name(part.medium)));
  }
  if (part.claims.empty()) return {};
  if (part.covers && options.method == "auto") {
    return detect::judge_covers(
        {*part.covers, part.entries, part.claims, part.labels.size(), part.last_claim_is_guess}, options);
  }
  if (!part.aligned.empty() && options.method != "auto") {
    return detect::judge_groups_by_paper({part.sequences, part.claims, part.labels.size()}, options,
                                         part.aligned);
  }
  if (part.has_sequences())
    return detect::judge_groups({part.sequences, part.claims, part.labels.size()}, options);
  if (part.probabilities) return detect::judge_probabilities(part.features, part.claims, options);
  return detect::judge_labels({part.features, part.claims, part.labels.size(), part.groupings.cohorts.first},
                              options);
}

}  // namespace oddnote::scanning
