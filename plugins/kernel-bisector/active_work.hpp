// The work that only `npudiag run` starts.
#pragma once

#include "npudiag/run.hpp"
#include "options.hpp"

namespace npudiag::bisector {

// Takes the run folder, undoes what a killed run left, searches unless told only to restore, and puts all back.
void restore_and_search(const Run& run, const Options& options);

// Runs and writes nothing.
void map_line(const Run& run, const Options& options);

}  // namespace npudiag::bisector
