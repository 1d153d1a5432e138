#include <npudiag/plugin.hpp>

namespace {

npudiag::Finding link_down(const npudiag::File& file, const npudiag::Line& line, const std::string& marker) {
    npudiag::Finding finding;
    finding.rule = "link-down";
    finding.message = "A network link went down.";
    finding.advice = "Check the cable and the switch port that the line names.";
    finding.evidence = {npudiag::evidence(file, line).mark(marker)};
    finding.facts.set("marker", marker);
    return finding;
}

npudiag::Scanned scan(const npudiag::Run& run) {
    const std::string marker = run.text("marker");
    if (marker.empty()) throw npudiag::UsageError("--marker must not be empty");
    const npudiag::Matcher matcher = run.matcher({marker});
    auto scanned = npudiag::Scanned::nothing;
    for (const npudiag::File& file : run.files()) {
        if (!file.is_text()) continue;
        scanned = npudiag::Scanned::something;
        // The host undoes gzip and other encodings, and hands over only the lines that match.
        run.search(file, matcher, [&](const npudiag::Line& line) { run.report(link_down(file, line, marker)); });
    }
    return scanned;
}

npudiag::Analyzer declare() {
    npudiag::Analyzer analyzer;
    analyzer.name = "@NAME@";
    analyzer.version = "0.1.0";
    analyzer.summary = "Finds network links that went down";
    analyzer.options = {{"marker", npudiag::OptionType::text, "The text that marks a lost link", "link down"}};
    analyzer.rules = {{"link-down", npudiag::Severity::error, "A network link went down",
                       "Traffic over the link stops, and its peers time out. Check the cable and the switch port."}};
    analyzer.scan = scan;
    return analyzer;
}

}  // namespace

NPUDIAG_PLUGIN(declare)
