#pragma once

#include <string>

#include "npudiag/abi.h"

namespace npudiag::host {

// Loads a plugin for the life of the process, and gives its analyzer. Throws AbiViolation with the reason for
// a refusal. This runs the plugin's code, so it belongs in a worker.
npudiag_analyzer load_analyzer(const std::string& path);

}  // namespace npudiag::host
