// Puts a rule's outcome into words and facts.
#pragma once

#include <string>
#include <string_view>

#include "npudiag/finding.hpp"
#include "weigh.hpp"

namespace known_issues {

// With a full stop.
std::string as_sentence(std::string_view text);
// To go on after a colon: no capital unless it starts a name, and no full stop.
std::string as_clause(std::string_view text);

// Where to look, and the fix.
std::string advice_of(const RuleText& rule, const Facts& facts);

// The captures, with `code` and its `meaning`.
Facts facts_of(const Outcome& outcome);
// What was seen, with no full stop.
std::string statement_of(const Outcome& outcome, const Facts& facts);
// " (rank 3, pid 5140, device 3)", " (4 processes, first ...)", or nothing.
std::string whereabouts_of(const Outcome& outcome);

npudiag::Finding finding_of(const Outcome& outcome);

}  // namespace known_issues
