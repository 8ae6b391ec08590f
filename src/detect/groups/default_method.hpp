#pragma once

#include "detect/groups/groups.hpp"

namespace oddnote::detect {

/// The method `auto`, which docs/groups.md explains. Time and memory are linear in the collection.
Judgements judge_by_default(const LabelledSequences& data, const JudgeOptions& options);

}  // namespace oddnote::detect
