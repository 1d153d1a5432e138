// Joins first-failure to the host, and to what known-issues and aicerr-collector have stored.
#include "npudiag/plugin.hpp"

#include <fmt/core.h>

#include "hccl_lines.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/kit/text.hpp"
#include "report.hpp"

namespace first_failure {
namespace {

using npudiag::Json;
using npudiag::Record;
using npudiag::Run;

struct Reported {
    npudiag::FindingId id = 0;
    std::string message{};
    npudiag::Evidence evidence{};
};

Reported reported_in(const Record& record, const Json& finding) {
    std::string message = finding["message"].string();
    if (message.ends_with('.')) message.pop_back();
    // Whose it is, as in " (4 processes, among them rank 2)", is ours to say.
    const std::size_t whose = message.rfind(" (");
    if (message.ends_with(')') && whose != std::string::npos) {
        const std::string_view aside = std::string_view(message).substr(whose);
        if (kit::contains(aside, "pid ") || kit::contains(aside, "process")) message.resize(whose);
    }
    return {record.finding_id, message, npudiag::Evidence::from_json(finding["evidence"].at(0))};
}

npudiag::Scanned scan(const Run& run) {
    HcclLines lines;
    const kit::Speakers speakers =
        kit::read_logs(run, HcclLines::query(), [&](const kit::Message& message) { lines.read(message); });
    for (const Observation& observation : lines.finish(speakers)) run.store("process", observation.to_json());
    if (lines.dropped() > 0) {
        run.remark(fmt::format("Some processes name very many peers or communicators; {} were left out.",
                               kit::counted(lines.dropped(), "such line")));
    }
    return speakers.files_read() > 0 ? npudiag::Scanned::something : npudiag::Scanned::nothing;
}

// Gives whether known-issues stored anything.
bool add_rule_matches(const Run& run, ClusterBuilder& cluster) {
    const std::map<std::string, Symptom::Kind> kinds{{"root", Symptom::Kind::root},
                                                     {"either", Symptom::Kind::either},
                                                     {"victim", Symptom::Kind::victim},
                                                     {"echo", Symptom::Kind::echo}};
    std::map<std::string, Reported> findings;
    run.findings("known-issues", nullptr, [&](const Record& record) {
        findings[std::string(record.kind)] = reported_in(record, kit::parse_json(record.json));
    });
    std::map<std::string, std::string> summaries;
    run.records("known-issues", "rule", [&](const Record& record) {
        const Json rule = kit::parse_json(record.json);
        summaries.emplace(rule["id"].string(), rule["summary"].string());
    });
    run.records("known-issues", "match", [&](const Record& record) {
        const Json match = kit::parse_json(record.json);
        const auto kind = kinds.find(match["role"].string());
        if (kind == kinds.end()) return;
        const std::string& rule = match["rule"].string();
        const npudiag::Evidence evidence = record.evidence(match["evidence"]);
        // A rule's one finding has the values of one process, which need not be this one.
        const Reported& finding = findings[rule];
        const bool is_its_own = finding.evidence.file == evidence.file && finding.evidence.line == evidence.line;
        cluster.add(kit::Process::from_json(match["process"], record.path_prefix),
                    {kind->second, rule, match["hardware"].boolean(), rule == "aicore-timeout",
                     kit::Place::from_json(match["place"], record.path_prefix), evidence,
                     is_its_own ? finding.message : summaries[rule], finding.id});
    });
    return !summaries.empty();
}

void add_kernel_faults(const Run& run, ClusterBuilder& cluster) {
    // An incident's finding cites the line that its record gives as its place.
    std::map<std::pair<std::string, std::uint64_t>, Reported> findings;
    run.findings("aicerr-collector", "aicore-error", [&](const Record& record) {
        const Json finding = kit::parse_json(record.json);
        Reported reported = reported_in(record, finding);
        for (const Json& line : finding["evidence"].items()) {
            reported.evidence = npudiag::Evidence::from_json(line);
            findings.try_emplace({reported.evidence.file, reported.evidence.line}, reported);
        }
    });
    run.records("aicerr-collector", "incident-process", [&](const Record& record) {
        const Json incident = kit::parse_json(record.json);
        kit::Process process = kit::Process::from_json(incident["process"], record.path_prefix);
        if (!process.device) process.device = incident["device"].optional_integer();
        const kit::Place place = kit::Place::from_json(incident["place"], record.path_prefix);
        const Reported unreported{0, "A kernel faulted on an AI Core", {place.file, place.line}};
        const Reported& finding = findings.try_emplace({place.file, place.line}, unreported).first->second;
        cluster.add(std::move(process), {Symptom::Kind::aicore, "aicore-error", incident["hardware"].boolean(),
                                         incident["timeout"].boolean(), place, finding.evidence, finding.message,
                                         finding.id, incident["may_be_timeout"].boolean()});
    });
}

void conclude(const Run& run) {
    ClusterBuilder cluster;
    run.records("first-failure", "process", [&](const Record& record) {
        cluster.add(Observation::from_json(kit::parse_json(record.json), record.path_prefix));
    });
    const bool knows_faults = add_rule_matches(run, cluster);
    add_kernel_faults(run, cluster);

    const Diagnosis diagnosis = diagnose(cluster.finish());
    for (const std::string& remark : diagnosis.remarks) run.remark(remark);
    if (!diagnosis.finding) return;
    const npudiag::FindingId id = run.report(*diagnosis.finding);
    for (const npudiag::FindingId follower : diagnosis.followers) run.link(follower, id);
    if (!knows_faults)
        run.remark("known-issues matched no rule or did not run, so a rank may have a fault that is not seen.");
}

npudiag::Analyzer declare() {
    return {.name = "first-failure",
            .version = NPUDIAG_VERSION,
            .summary = "Names the rank that failed first when the others only report timeouts",
            .help =
                "Give it one folder for each machine, or analyze on each with --node and merge the runs.\n"
                "It takes each rank's own faults from known-issues and aicerr-collector, so prefer `npudiag analyze`.",
            .after = {"aicerr-collector", "known-issues"},
            .rules = rules(),
            .scan = scan,
            .conclude = conclude};
}

}  // namespace
}  // namespace first_failure

NPUDIAG_PLUGIN(first_failure::declare)
