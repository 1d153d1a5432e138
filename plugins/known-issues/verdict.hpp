// The sentences that open the report: one story from the leading finding, the kernel fault and the headline.
#pragma once

#include <string>
#include <vector>

#include "report.hpp"
#include "weigh.hpp"

namespace known_issues {

struct Story {
    const std::vector<Outcome>& outcomes;  // not empty
    const std::vector<Match>& aicore_lines;
    const std::vector<KernelFault>& kernel_faults;
    const KernelFault* explained;  // by the first outcome; may be null
};

// Empty if another analyzer has more to say.
std::string verdict_of(const Story& story);

}  // namespace known_issues
