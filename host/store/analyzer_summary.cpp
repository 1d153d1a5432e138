#include "store/analyzer_summary.hpp"

#include "npudiag/kit/json_parse.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"

namespace npudiag::host {
namespace {

constexpr const char* outcomes_of_analyzer =
    "SELECT status, reason, files_read, bytes_read, CASE WHEN (SELECT is_merge FROM run) THEN node END, scan_id "
    "FROM outcomes LEFT JOIN scans ON scans.id = scan_id WHERE analyzer = ? ORDER BY scan_id IS NULL, scan_id";
constexpr const char* remarks_of_analyzer =
    "SELECT text FROM remarks WHERE analyzer = ? GROUP BY text ORDER BY min(scan_id), min(rowid)";

std::vector<std::string> first_column(Statement& row) {
    std::vector<std::string> texts;
    while (row.next()) texts.push_back(row.string(0));
    return texts;
}

void add_outcomes(Statement& row, AnalyzerSummary& summary) {
    std::uint64_t failures = 0;
    while (row.next()) {
        summary.has_scanned = summary.has_scanned || !row.is_null(5);
        summary.files_read += row.count(2);
        summary.bytes_read += row.count(3);
        const bool is_failure = row.text(0) != "ok" && row.text(0) != "skipped";
        if (is_failure && failures++ == 0) {
            summary.status = row.text(0);
            summary.reason = row.is_null(4) ? row.string(1)
                                            : say("{reason}, on {machine}",
                                                  {{"reason", Text(row.string(1))}, {"machine", row.text(4)}});
        } else if (failures == 0 && summary.status != "ok") {
            summary.status = row.text(0);
        }
    }
    if (failures > 1)
        summary.reason = say_counted(failures - 1, "{reason} (and {count} more failure)",
                                     "{reason} (and {count} more failures)", {{"reason", Text(summary.reason)}});
    if (summary.status.empty()) {
        summary.status = "failed";
        summary.reason = phrase("had not finished when the run ended");
    }
}

}  // namespace

Text how_it_went_wrong(const AnalyzerSummary& analyzer) {
    const std::vector<Argument> name{{"analyzer", analyzer.name}};
    if (analyzer.status == "timeout") return say("{analyzer} ran out of time", name);
    return analyzer.status == "crashed" ? say("{analyzer} crashed", name) : say("{analyzer} failed", name);
}

std::vector<AnalyzerSummary> summarize_analyzers(Database& database) {
    std::vector<AnalyzerSummary> summaries;
    Statement outcomes = database.prepare(outcomes_of_analyzer);
    Statement remarks = database.prepare(remarks_of_analyzer);
    for (Statement row = database.query("SELECT name, version, after FROM analyzers ORDER BY position"); row.next();) {
        AnalyzerSummary summary{row.string(0), row.string(1)};
        const Json after = kit::parse_json(row.text(2));
        for (const Json& name : after.items()) summary.after.push_back(name.string());
        add_outcomes(outcomes.bind(summary.name), summary);
        summary.remarks = first_column(remarks.bind(summary.name));
        summaries.push_back(std::move(summary));
    }
    return summaries;
}

std::vector<std::string> remarks_of(Database& database, const std::string& analyzer) {
    Statement row = database.query(remarks_of_analyzer, analyzer);
    return first_column(row);
}

}  // namespace npudiag::host
