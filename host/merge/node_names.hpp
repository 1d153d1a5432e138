#pragma once

#include "merge/merge_plan.hpp"

namespace npudiag::host {

// Names each scan that had no --node by the first of these that tells them all apart: its host's name, its
// PATH's name, its output folder's name.
void name_nodes(MergePlan& plan);

}  // namespace npudiag::host
