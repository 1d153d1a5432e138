#include <cassert>
#include <cstdint>

#include "report.hpp"
#include "scanner.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace known_issues;
    static const RuleSet rules = load_rules({.data_folders = {NPUDIAG_CONFIGS}, .most_bytes = 1U << 20U});
    const Report report = make_report(scan_texts(rules, {{"console.log", std::string(data, data + size)}}));
    for (const npudiag::Finding& finding : report.findings)
        assert(finding.count > 0 && !finding.evidence.empty() && !finding.advice.empty());
    for (const Report::Link& link : report.links) {
        assert(link.follower.position != link.cause.position);
        assert(report.findings.at(link.follower.position).severity == npudiag::Severity::note);
    }
    return 0;
}
