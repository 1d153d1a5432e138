// Decides, by the rules' roles, what failed and what only followed.
#pragma once

#include <vector>

#include "match.hpp"

namespace known_issues {

// One rule over all processes. It points into the Matches that it was made from.
struct Outcome {
    const RuleText* rule = nullptr;
    npudiag::Severity severity = npudiag::Severity::error;
    const Match* lead = nullptr;          // the first among the processes that give it that severity
    std::vector<const Match*> matches{};  // by file and line
    const Match* cause = nullptr;         // what the lead results from: a rule's match, or an AI Core error's
};

// In the order of the report.
std::vector<Outcome> weigh(const Matches& matches);

}  // namespace known_issues
