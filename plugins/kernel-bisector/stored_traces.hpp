// The passive part: unfinished tasks in the device logs of the input.
#pragma once

#include "npudiag/plugin.hpp"

namespace npudiag::bisector {

Scanned scan_traces(const Run& run);
// Says so if no machine's trace has an unfinished task.
void conclude_traces(const Run& run);

}  // namespace npudiag::bisector
