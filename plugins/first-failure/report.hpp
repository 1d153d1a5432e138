// From the members to findings.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cluster.hpp"

namespace first_failure {

struct Diagnosis {
    std::optional<npudiag::Finding> finding{};  // first-failure, or why nobody is named
    std::set<npudiag::FindingId> followers{};   // other analyzers' findings that fold under it
    std::vector<std::string> remarks{};
};

Diagnosis diagnose(std::vector<Member> members);

std::vector<npudiag::Rule> rules();

}  // namespace first_failure
