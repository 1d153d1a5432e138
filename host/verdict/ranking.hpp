#pragma once

#include "store/sqlite.hpp"

namespace npudiag::host {

// Fills the table `ranking`: by severity, role, analyzer, then the analyzer's own order.
void rank_findings(Database& database);

}  // namespace npudiag::host
