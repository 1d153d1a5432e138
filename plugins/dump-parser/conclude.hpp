// What spans dumps and machines: the first operator that made NaN or Inf, and the summary.
#pragma once

#include "npudiag/run.hpp"

namespace npudiag::dump {

constexpr const char* analyzer_name = "dump-parser";

void conclude(const Run& run);

}  // namespace npudiag::dump
