#include "verdict/ranking.hpp"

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
    // What one job did explains nothing in another.
    const char* within_jobs = R"(
        SELECT follower, cause FROM links
        LEFT JOIN rulings AS own ON own.finding_id = follower LEFT JOIN rulings AS other ON other.finding_id = cause
        WHERE (own.set_aside IS 1) = (other.set_aside IS 1) AND (own.job != other.job) IS NOT 1 ORDER BY links.rowid)";
    for (Statement row = database.query(within_jobs); row.next();) {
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
    // A judged finding stands at its judge's position, and rises with the role of any that the judge put after it.
    // The host's own findings come in the order of workers that run side by side, so their text orders them.
    database.execute(R"(
        DELETE FROM ranking;
        WITH roles (role, place) AS (VALUES ('cause', 0), ('fault', 1), ('consequence', 2)),
        lifted AS (
            SELECT finding_id, min(place) OVER (PARTITION BY severity ORDER BY standing DESC) AS lifted_place
            FROM rulings JOIN findings ON id = finding_id JOIN roles USING (role)
            WHERE judge IS NOT NULL AND NOT set_aside)
        INSERT INTO ranking (finding_id)
        SELECT findings.id
        FROM findings LEFT JOIN roles USING (role) LEFT JOIN rulings ON rulings.finding_id = findings.id
        LEFT JOIN lifted ON lifted.finding_id = findings.id
        LEFT JOIN analyzers ON analyzers.name = coalesce(judge, findings.analyzer)
        ORDER BY CASE WHEN set_aside THEN standing END, CASE severity WHEN 'error' THEN 0 WHEN 'warning' THEN 1 ELSE 2 END,
                 coalesce(lifted_place, place), position IS NULL, position,
                 CASE WHEN judge IS NULL THEN own_order ELSE standing END, CASE WHEN position IS NULL THEN message END,
                 scan_id IS NULL, scan_id, findings.id)");
    Follows follows = read_links(database);
    break_cycles(follows);
    Statement update = database.prepare("UPDATE ranking SET follows = ? WHERE rank = ?");
    for (const auto& [follower, cause] : follows) update.run(cause, follower);
}

}  // namespace npudiag::host
