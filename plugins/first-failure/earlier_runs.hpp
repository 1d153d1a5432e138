// A log folder keeps earlier runs, whose faults must not be blamed for the last one's failure.
#pragma once

#include <cstddef>
#include <vector>

#include "cluster.hpp"

namespace first_failure {

// Removes the processes of earlier runs, and each process's errors from before its last start or recovery.
// Clocks are compared only within a machine. Gives how many processes lost an error by it.
std::size_t drop_earlier_runs(std::vector<Member>& members);

}  // namespace first_failure
