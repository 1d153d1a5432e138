#pragma once

#include "npudiag/abi.h"

namespace npudiag::host {

// The C face of a Session.
const npudiag_host& service_table();

}  // namespace npudiag::host
