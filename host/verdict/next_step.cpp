#include "verdict/next_step.hpp"

#include <algorithm>
#include <array>

#include "npudiag/kit/json_parse.hpp"
#include "plugin/declaration.hpp"

namespace npudiag::host {

NextStep next_step_of(Database& database, const RunSummary& summary) {
    Statement error = database.query(
        "SELECT coalesce(judge, analyzer) FROM ranking JOIN findings ON id = ranking.finding_id "
        "LEFT JOIN rulings USING (finding_id) WHERE severity = 'error' ORDER BY rank LIMIT 1");
    const std::string leader = error.next() ? error.string(0) : "";
    // That of the analyzer that leads the report, else one that was concluded.
    Statement stored = database.query(
        "SELECT json FROM records WHERE analyzer IN (SELECT name FROM analyzers) AND kind = 'npudiag.next-step' "
        "AND (analyzer = ?1 OR scan_id IS NULL) ORDER BY analyzer != ?1, id LIMIT 1",
        leader);
    const Json json = stored.next() ? kit::parse_json(stored.text(0)) : Json();
    NextStep step{json["action"].string(), json["node"].string(), json["device"].optional_integer()};
    if (step.node.empty() && summary.nodes.size() == 1 && (step.device || step.action == "check-machine"))
        step.node = summary.nodes[0];

    constexpr std::array actions{"fix-code", "fix-setup", "retry", "check-machine", "collect-more"};
    if (std::ranges::count(actions, step.action) > 0) return step;
    const bool may_have_missed_one =
        !summary.is_finished || (summary.files > 0 && summary.bytes == 0) ||
        std::ranges::any_of(summary.analyzers, &AnalyzerSummary::went_wrong) ||
        database.number("SELECT count(*) FROM findings WHERE analyzer = ? AND severity = 'warning'", host_name) > 0;
    return {!leader.empty() || may_have_missed_one ? "collect-more" : "none"};
}

}  // namespace npudiag::host
