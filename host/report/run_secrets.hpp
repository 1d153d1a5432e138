#pragma once

#include "report/redactor.hpp"
#include "store/stored_run.hpp"

namespace npudiag::host {

// A redactor that has seen all that any format can show of the run, so that every format has the same placeholders.
Redactor learn_secrets(StoredRun& run);

}  // namespace npudiag::host
