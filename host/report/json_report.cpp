#include "npudiag/json.hpp"
#include "report/json_list.hpp"
#include "report/report.hpp"

namespace npudiag::host {
namespace {

Json analyzer_json(const AnalyzerSummary& analyzer) {
    return Json::object({{"name", analyzer.name},
                         {"version", analyzer.version},
                         {"status", analyzer.status},
                         {"reason", analyzer.went_wrong() ? Json(analyzer.reason) : Json()},
                         {"files_read", analyzer.files_read},
                         {"bytes_read", analyzer.bytes_read},
                         {"remarks", analyzer.remarks}});
}

}  // namespace

void render_json(RunView& run, const ReportOptions& /*options*/, Output& out) {
    const RunSummary& summary = run.summary();
    const Json input = Json::object(
        {{"files", summary.files}, {"bytes", summary.bytes}, {"nodes", summary.nodes}, {"remarks", summary.remarks}});
    out << "{\n  \"schema\": 1,\n  \"verdict\": " << Json(summary.verdict).dump()
        << ",\n  \"finished\": " << Json(summary.is_finished).dump() << ",\n  \"input\": " << input.dump();

    JsonList analyzers(out, "analyzers");
    for (const AnalyzerSummary& analyzer : summary.analyzers) analyzers.add(analyzer_json(analyzer).dump());
    analyzers.close();

    JsonList findings(out, "findings");
    run.for_each_finding([&](const RankedFinding& finding) {
        const std::string follows = finding.follows != 0 ? ",\"follows\":" + std::to_string(finding.follows) : "";
        findings.add("{\"id\":" + std::to_string(finding.rank) + follows + ',' + finding.row.json_members() + '}');
        return true;
    });
    findings.close();

    JsonList artifacts(out, "artifacts");
    run.for_each_artifact([&](const std::string& analyzer, const std::string& path) {
        artifacts.add(Json::object({{"analyzer", analyzer}, {"path", path}}).dump());
    });
    artifacts.close();
    out << "\n}\n";
}

}  // namespace npudiag::host
