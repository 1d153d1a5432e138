#include "report/run_secrets.hpp"

#include <cstdlib>

#include "npudiag/kit/json_parse.hpp"
#include "report/shown_finding.hpp"

namespace npudiag::host {
namespace {

void learn_finding(Redactor& redactor, const FindingRow& row) {
    redactor.learn(row.message);
    redactor.learn(row.advice);
    const Json evidence = kit::parse_json(row.evidence);
    for (const std::string& machine : machines_of(evidence, row.facts)) {
        redactor.learn_json(machine, "machine");
    }
    redactor.learn_json(evidence);
    for (const std::string_view json : {row.stack, row.details, row.facts, row.visuals}) {
        redactor.learn_json(kit::parse_json(json));
    }
}

}  // namespace

Redactor learn_secrets(StoredRun& run) {
    Redactor redactor;
    for (Statement scan = run.database().query("SELECT node, host_name, paths FROM scans ORDER BY id"); scan.next();) {
        redactor.learn_name(Secret::host, scan.text(0));
        redactor.learn_name(Secret::host, scan.text(1));
        redactor.learn_json(kit::parse_json(scan.text(2)));
    }
    redactor.learn(run.summary().verdict);
    run.for_each_finding([&](const RankedFinding& finding) {
        learn_finding(redactor, finding.row);
        return true;
    });
    Statement text = run.database().query(
        "SELECT text FROM context UNION ALL SELECT text FROM remarks UNION ALL SELECT reason FROM outcomes "
        "UNION ALL SELECT path FROM artifacts UNION ALL SELECT summary || ' ' || explanation FROM rules");
    while (text.next()) redactor.learn(text.text(0));
    // Last, so that the run's own names are numbered alike for every reader.
    redactor.learn(run.place());
    if (const char* home = std::getenv("HOME")) redactor.learn_home(home);
    if (const char* user = std::getenv("USER")) redactor.learn_name(Secret::user, user);
    return redactor;
}

}  // namespace npudiag::host
