// Joins machine-health to the host.
#include "gather/occurrence.hpp"
#include "npudiag/kit/log_time.hpp"
#include "npudiag/kit/machine_event.hpp"
#include "npudiag/say.hpp"
#include "phases.hpp"
#include "words/explain.hpp"

namespace machine {
namespace {

using npudiag::phrase;

void validate(const npudiag::Run& run) {
    const std::int64_t window_s = run.integer("window");
    if (window_s < 0 || window_s > kit::day_s)
        throw npudiag::UsageError(
            npudiag::say("--window {given}: give 0 to {most} seconds.", {{"given", window_s}, {"most", kit::day_s}}));
}

void explain(const npudiag::Run& run, std::string_view id) {
    if (const std::optional<npudiag::Rule> rule = explain_code(id)) run.declare(*rule);
}

npudiag::Analyzer declare() {
    return {
        .name = own_name,
        .version = NPUDIAG_VERSION,
        .summary = phrase("Says whether a card, a link or the host made the job fail, and gathers the versions"),
        .help = phrase(
            "Reads device logs, dmesg or the system log, and the output of npu-smi and hccn_tool, in any text file.\n"
            "The job's own failure is found by the other analyzers, so prefer `npudiag analyze`."),
        .options = {{.name = "window",
                     .type = npudiag::OptionType::integer,
                     .help = phrase("How long before a failure an event may have begun, and still be its cause"),
                     .default_value = std::to_string(kit::default_window_s),
                     .value_name = "SECONDS"}},
        .rules = rules(),
        .validate = validate,
        .scan = scan,
        .conclude = conclude,
        .explain = explain,
        .needs = {kit::judge_name},
        .defaults_are_valid = true};
}

}  // namespace
}  // namespace machine

NPUDIAG_PLUGIN(machine::declare)
