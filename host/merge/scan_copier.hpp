#pragma once

#include "merge/merge_plan.hpp"
#include "store/store_writer.hpp"

namespace npudiag::host {

// Copies all that the plan's scans stored, with each path put under its node.
void copy_scans(const MergePlan& plan, StoreWriter& store);

}  // namespace npudiag::host
