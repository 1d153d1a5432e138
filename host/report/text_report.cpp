#include <fmt/core.h>

#include "npudiag/finding.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "report/report.hpp"
#include "system/terminal.hpp"

namespace npudiag::host {

void render_text(StoredRun& run, Output& out) {
    out << printable(run.summary().verdict) << "\n";
    run.for_each_finding([&](const RankedFinding& finding) {
        const FindingRow& row = finding.row;
        const auto line = [&](const std::string& text) { out << printable(text) << "\n"; };
        line("");
        line(fmt::format("{}[{}]: {}", row.severity, row.rule, row.message));
        const Json evidence = kit::parse_json(row.evidence);
        for (const Json& item : evidence.items()) {
            const Evidence cited = Evidence::from_json(item);
            line(fmt::format(
                "  --> {}:{}  {}", cited.file, cited.line,
                utf8_prefix(cited.text.substr(cited.mark_begin - std::min<std::size_t>(cited.mark_begin, 20)), 100)));
        }
        const Json stack = kit::parse_json(row.stack);
        for (const Json& item : stack.items()) {
            const Frame frame = Frame::from_json(item);
            line(fmt::format("  at {} {}:{}", frame.function, frame.file, frame.line));
        }
        const Json details = kit::parse_json(row.details);
        for (const Json& detail : details.items())
            line(fmt::format("  {}: {}", detail["label"].string(), detail["text"].string()));
        line(fmt::format("  help: {}", row.advice));
        return finding.rank < 20;
    });
    for (const AnalyzerSummary& analyzer : run.summary().analyzers) {
        if (analyzer.went_wrong())
            out << printable(fmt::format("{} {}: {}", analyzer.name, analyzer.status, analyzer.reason)) << "\n";
        for (const std::string& remark : analyzer.remarks) out << printable(analyzer.name + ": " + remark) << "\n";
    }
}

}  // namespace npudiag::host
