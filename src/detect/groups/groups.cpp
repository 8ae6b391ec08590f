#include "detect/groups/groups.hpp"

#include "detect/groups/default_method.hpp"
#include "detect/groups/paper/paper.hpp"

namespace oddnote::detect {

Judgements judge_groups(const LabelledSequences& data, const JudgeOptions& options) {
  return options.method == "auto" ? judge_by_default(data, options) : judge_groups_by_paper(data, options);
}

}  // namespace oddnote::detect
