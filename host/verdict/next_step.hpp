// What a restart script should do, as the analyzers have stored it.
#pragma once

#include "store/stored_run.hpp"

namespace npudiag::host {

// Never "none" where there is an error, or where the run may have missed one.
NextStep next_step_of(Database& database, const RunSummary& summary);

}  // namespace npudiag::host
