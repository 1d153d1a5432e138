// From all stored matches to findings, their links and the verdict.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "match.hpp"
#include "npudiag/finding.hpp"

namespace known_issues {

// An `aicore-error` finding of aicerr-collector.
struct KernelFault {
    npudiag::FindingId id = 0;
    std::string message{};
    std::string machine{};
    std::optional<std::int64_t> pid{};
    std::optional<std::int64_t> device{};
    std::string kernel{};
    std::string file{};  // of its first evidence

    static KernelFault from_json(npudiag::FindingId id, const npudiag::Json& finding);
};

// One end of a link: one of the report's own findings, or else a kernel fault.
struct FindingRef {
    std::size_t position = 0;
    const KernelFault* kernel_fault = nullptr;
};

struct Report {
    struct Link {
        FindingRef follower{};
        FindingRef cause{};
    };
    std::vector<npudiag::Finding> findings{};
    std::vector<Link> links{};
    std::vector<std::string> remarks{};
};

// `kernel_faults` come in the order of the report, and must outlive the result.
Report make_report(const Matches& matches, const std::vector<KernelFault>& kernel_faults = {});

}  // namespace known_issues
