// Joins stored runs: copies what their scans stored, and concludes again.
#pragma once

#include <string>
#include <vector>

#include "config/settings.hpp"
#include "plugin/catalogue.hpp"

namespace npudiag::host {

// Gives the output folder. Throws WrongCall if no run can be used.
std::string merge_runs(const Settings& settings, const Catalogue& catalogue, const std::vector<std::string>& places);

}  // namespace npudiag::host
