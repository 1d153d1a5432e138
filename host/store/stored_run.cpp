#include "store/stored_run.hpp"

#include <fmt/core.h>

#include "npudiag/kit/json_parse.hpp"
#include "plugin/declaration.hpp"
#include "store/format.hpp"
#include "verdict/next_step.hpp"
#include "verdict/ranking.hpp"
#include "verdict/rulings.hpp"
#include "verdict/verdict.hpp"

namespace npudiag::host {

StoredRun::StoredRun(const std::string& place) : place_(place), database_(open_store(place)) {
    // One view of a run that may still be going.
    database_.execute("BEGIN");
    std::string state;
    for (Statement row = database_.query("SELECT npudiag_version, verdict, exit_status, state, is_merge FROM run");
         row.next();) {
        state = row.text(3);
        summary_ = {row.string(0), row.string(1), static_cast<int>(row.integer(2)), state == "finished",
                    row.integer(4) != 0};
    }
    if (state == "running") {
        // It got no ranking. A temporary table hides the stored one, and leaves the file as it is.
        database_.execute("CREATE TEMP TABLE ranking (rank INTEGER PRIMARY KEY, finding_id INTEGER, follows INTEGER)");
        rank_findings(database_);
        const Judgement judgement = judge(database_, state);
        summary_.verdict = judgement.verdict;
        summary_.exit_status = judgement.exit_status;
    }
    for (Statement row = database_.query("SELECT files, bytes, node FROM scans ORDER BY id"); row.next();) {
        summary_.files += row.count(0);
        summary_.bytes += row.count(1);
        if (!row.text(2).empty()) summary_.nodes.push_back(row.string(2));
    }
    summary_.remarks = remarks_of(database_, host_name);
    summary_.analyzers = summarize_analyzers(database_);
    Statement job = database_.query(
        "SELECT json FROM records WHERE analyzer IN (SELECT name FROM analyzers) AND kind = ? AND scan_id IS NULL "
        "ORDER BY id",
        job_record_kind);
    while (job.next()) summary_.jobs.push_back(kit::parse_json(job.text(0)));
    Statement row = database_.query(
        "SELECT json FROM records WHERE analyzer IN (SELECT name FROM analyzers) AND kind = 'npudiag.environment' "
        "ORDER BY id");
    while (row.next()) {
        const Json part = kit::parse_json(row.text(0));
        summary_.environment.push_back({part["key"].string(), part["label"].string(), part["value"].string()});
    }
    summary_.next_step = next_step_of(database_, summary_);
}

void StoredRun::for_each_finding(const std::function<bool(const RankedFinding&)>& visit) {
    Statement row = database_.query(fmt::format(
        "SELECT {}, rank, follows FROM ranking JOIN findings ON id = finding_id ORDER BY rank", FindingRow::columns));
    while (row.next() &&
           visit({row.count(FindingRow::column_count), row.count(FindingRow::column_count + 1), FindingRow(row)})) {
    }
}

}  // namespace npudiag::host
