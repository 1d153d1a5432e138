// Joins first-failure to the host. It reads who waits for whom, and words what the judge makes of that.
#include "npudiag/plugin.hpp"

#include "npudiag/kit/event.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/kit/ruling.hpp"
#include "npudiag/say.hpp"
#include "scan.hpp"
#include "words/timeouts.hpp"
#include "words/wording.hpp"

namespace first_failure {
namespace {

namespace kit = npudiag::kit;
using npudiag::phrase;
using npudiag::Record;
using npudiag::Run;

void conclude(const Run& run) {
    const kit::Rulings rulings(run);
    Timeouts timeouts;
    run.events("first-failure", [&](const Record& record) { timeouts.add(record, rulings.of(record.id)); });
    for (const npudiag::Finding& finding : timeouts.findings()) run.report(finding);

    bool is_blind_to_faults = false;
    run.records(kit::judge_name, "first-rank", [&](const Record& record) {
        const npudiag::Json first_rank = kit::parse_json(record.json);
        run.report(finding_of(first_rank));
        is_blind_to_faults = is_blind_to_faults || (!first_rank["has_events"].boolean() && !first_rank.has("hang"));
    });
    if (is_blind_to_faults)
        run.remark(npudiag::say(
            "No other analyzer found an error, or none ran, so a rank may have a fault that is not seen."));
}

npudiag::Analyzer declare() {
    return {.name = "first-failure",
            .version = NPUDIAG_VERSION,
            .summary = phrase("Names the rank that failed first when the others only time out or hang"),
            .help = phrase(
                "Give it one folder for each machine, or analyze on each with --node and merge the runs.\n"
                "For a hang, add py-spy or faulthandler stacks, torch_npu's status files or Flight Recorder dumps.\n"
                "Each rank's own faults are found by the other analyzers, so prefer `npudiag analyze`."),
            .rules = rules(),
            .scan = scan,
            .conclude = conclude,
            .needs = {kit::judge_name},
            .concludes_from = {"timeout", "first-rank"}};
}

}  // namespace
}  // namespace first_failure

NPUDIAG_PLUGIN(first_failure::declare)
