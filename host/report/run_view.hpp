// All that a format may ask of a stored run.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/shown_finding.hpp"
#include "store/stored_run.hpp"

namespace npudiag::host {

// The findings of one rule and severity.
struct RuleTally {
    std::string analyzer;
    std::string rule;
    std::string severity;
    std::string summary;
    std::string explanation;
    std::uint64_t findings = 0;
    std::uint64_t occurrences = 0;
};

// The consequences that fold under one finding, directly or by way of others.
struct Consequences {
    std::uint64_t count = 0;
    std::string first_message;
    std::vector<std::pair<std::string, std::uint64_t>> rules;
};

class RunView {
public:
    // Returns false to stop.
    using Visit = std::function<bool(const RankedFinding&)>;

    explicit RunView(const std::string& place);

    const std::string& place() const { return place_; }
    const RunSummary& summary() const { return summary_; }
    // In the order in which the rules first appear.
    const std::vector<RuleTally>& tallies();
    std::uint64_t finding_count();

    void for_each_finding(const Visit& visit);
    // Those that do not fold under another.
    void for_each_unfolded(const Visit& visit);
    void for_each_folded_under(std::uint64_t rank, const Visit& visit);
    std::uint64_t unfolded_count();
    Consequences consequences_of(std::uint64_t rank);
    std::optional<ShownFinding> finding(std::uint64_t rank);

    void for_each_artifact(const std::function<void(const std::string& analyzer, const std::string& path)>& visit);

private:
    void visit_rows(std::string_view condition, const Visit& visit);
    void fold_consequences();

    StoredRun run_;
    std::string place_;
    RunSummary summary_;
    std::optional<std::vector<RuleTally>> tallies_;
    std::optional<std::uint64_t> folded_count_;
};

}  // namespace npudiag::host
