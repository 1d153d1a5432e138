// The analyzer's two phases.
#pragma once

#include "npudiag/plugin.hpp"

namespace npudiag::npuchk {

// Reads the logs, groups their errors across cores, and finds the source lines while the files are at hand.
Scanned scan(const Run& run);

// Ranks the errors of all machines, and reports each log and module with a problem once.
void conclude(const Run& run);

}  // namespace npudiag::npuchk
