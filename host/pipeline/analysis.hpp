// One run: index, scan, conclude, rank.
#pragma once

#include <string>
#include <vector>

#include "pipeline/analyzer_runner.hpp"

namespace npudiag::host {

// Gives the output folder. After a WrongCall there is none.
std::string run_analysis(const Settings& settings, std::vector<ChosenAnalyzer> analyzers,
                         const std::vector<std::string>& paths);

}  // namespace npudiag::host
