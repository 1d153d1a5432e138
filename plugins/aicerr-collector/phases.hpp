// What the host calls.
#pragma once

#include <string_view>
#include <vector>

#include "npudiag/plugin.hpp"

namespace aicerr {

// Joins the logs into incidents, finds and collects their files, and stores each incident.
npudiag::Scanned scan(const npudiag::Run& run);

// Numbers the incidents of all machines, adds what dump-parser read, and reports them.
void conclude(const npudiag::Run& run);

// An error code as logged (0x800000, or 95 on the 950 family), or an error's identifier.
std::vector<npudiag::Rule> explanations_of(std::string_view id);

}  // namespace aicerr
