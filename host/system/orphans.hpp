// A plugin's child can leave its worker's process group. The host adopts such orphans, and so can end them.
#pragma once

#include <sys/types.h>

namespace npudiag::host {

// Children that the host has already, such as a shell's `2> >(tee)`, are not its to end.
void adopt_orphans();
void spare_child(pid_t child);
// Call it when no worker runs.
void end_orphans();

}  // namespace npudiag::host
