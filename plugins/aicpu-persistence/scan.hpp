// Imports every device of the input, side by side, and stores a summary of each.
#pragma once

#include "npudiag/plugin.hpp"

namespace aicpu {

constexpr const char* analyzer_name = "aicpu-persistence";
constexpr const char* device_record_kind = "device";

npudiag::Scanned scan(const npudiag::Run& run);

}  // namespace aicpu
