#include "store/ranking.hpp"

#include <map>
#include <set>
#include <unordered_map>

namespace npudiag::host {
namespace {

using Follows = std::map<std::int64_t, std::int64_t>;

// By rank. A link to or from a finding that is not there is dropped.
Follows read_links(Database& database) {
    Follows by_id;
    std::unordered_map<std::int64_t, std::int64_t> ranks;
    for (Statement row = database.query("SELECT follower, cause FROM links ORDER BY rowid"); row.next();) {
        by_id[row.integer(0)] = row.integer(1);
        ranks[row.integer(0)] = ranks[row.integer(1)] = 0;
    }
    for (Statement row = database.query("SELECT finding_id, rank FROM ranking"); row.next();) {
        if (const auto linked = ranks.find(row.integer(0)); linked != ranks.end()) linked->second = row.integer(1);
    }
    Follows by_rank;
    for (const auto& [follower, cause] : by_id) {
        if (ranks[follower] != 0 && ranks[cause] != 0) by_rank[ranks[follower]] = ranks[cause];
    }
    return by_rank;
}

// Two analyzers may each take the other's finding for the cause. The one that is met again leads.
void break_cycles(Follows& follows) {
    std::unordered_map<std::int64_t, std::int64_t> reached_from;
    std::set<std::int64_t> leaders;
    for (const auto& [start, cause] : follows) {
        auto at = follows.find(start);
        while (at != follows.end() && reached_from.emplace(at->first, start).second) at = follows.find(at->second);
        if (at != follows.end() && reached_from[at->first] == start) leaders.insert(at->first);
    }
    for (const std::int64_t leader : leaders) follows.erase(leader);
}

}  // namespace

void rank_findings(Database& database) {
    // The host's own findings come in the order of workers that run side by side, so their text orders them.
    database.execute(R"(
        DELETE FROM ranking;
        INSERT INTO ranking (finding_id)
        SELECT findings.id FROM findings LEFT JOIN analyzers ON analyzers.name = findings.analyzer
        ORDER BY CASE severity WHEN 'error' THEN 0 WHEN 'warning' THEN 1 ELSE 2 END,
                 CASE role WHEN 'cause' THEN 0 WHEN 'fault' THEN 1 ELSE 2 END,
                 position IS NULL, position, own_order, CASE WHEN position IS NULL THEN message END,
                 scan_id IS NULL, scan_id, findings.id)");
    Follows follows = read_links(database);
    break_cycles(follows);
    Statement update = database.prepare("UPDATE ranking SET follows = ? WHERE rank = ?");
    for (const auto& [follower, cause] : follows) update.run(cause, follower);
}

}  // namespace npudiag::host
