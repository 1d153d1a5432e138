#include "npudiag/plugin.hpp"

#include <algorithm>
#include <functional>

#include "npudiag/kit/json_parse.hpp"
#include "npudiag/say.hpp"
#include "report/database_findings.hpp"
#include "report/device_findings.hpp"
#include "report/profile_jobs.hpp"
#include "scan.hpp"

namespace {

using npudiag::OptionType;
using npudiag::phrase;
using npudiag::say;
using npudiag::Severity;

void validate(const npudiag::Run& run) {
    if (run.integer("top") < 1)
        throw npudiag::UsageError(say("--top must be 1 or more, not {value}", {{"value", run.text("top")}}));
    if (run.number("straggler-ratio") <= 0) {
        throw npudiag::UsageError(
            say("--straggler-ratio must be above 0, not {value}", {{"value", run.text("straggler-ratio")}}));
    }
}

void conclude(const npudiag::Run& run) {
    std::vector<aicpu::DeviceSummary> devices;
    aicpu::PeerComparison peers;
    bool is_merged = false;
    run.records(aicpu::analyzer_name, aicpu::device_record_kind, [&](const npudiag::Record& record) {
        devices.push_back(aicpu::summary_from_json(npudiag::kit::parse_json(record.json), record.path("")));
        is_merged = !record.path_prefix.empty();
        // The comparison keeps each name once, not once for each device.
        peers.add_device(std::exchange(devices.back().groups, {}));
    });
    if (is_merged)
        run.remark(phrase("A merge does not copy the databases: they are in each machine's own output folder."));
    for (const npudiag::Finding& finding : aicpu::database_findings(devices)) run.report(finding);
    const std::vector<std::size_t> jobs = aicpu::job_numbers(devices);
    if (std::ranges::adjacent_find(jobs, std::not_equal_to()) != jobs.end()) {
        run.remark(
            phrase("Profiles that were taken at different times count as different jobs, and are not compared."));
    }
    aicpu::report_devices(devices, peers.compare(jobs), run.number("straggler-ratio"),
                          [&](const npudiag::Finding& finding) { run.report(finding); });
}

std::vector<npudiag::Rule> rules() {
    return {
        {"misplaced-rows", Severity::error, phrase("An existing ai_cpu.db likely holds other devices' rows"),
         phrase("The input's device_N/sqlite/ai_cpu.db has more AiCpuData rows than the device's records give, by as "
                "many as belong to the profile's devices that have no rows in any database.\n"
                "One version of msprof's C++ writer kept the first device's path and wrote all rows there, so whatever "
                "was exported shows one device doing the work of all.\n"
                "Use the databases of this run, or update msprof, remove the sqlite folders and import again.")},
        {"database-mismatch", Severity::warning,
         phrase("An existing ai_cpu.db has another number of rows than the records"),
         phrase("The input's device_N/sqlite/ai_cpu.db has AiCpuData rows, but not as many as the records give. Only "
                "counts are compared, as msprof's versions differ in units.\n"
                "Usually the import ran while slices were missing, or slices were lost after it.\n"
                "If no damaged or missing slice is reported, use the databases of this run.")},
        {"straggler-device", Severity::warning,
         phrase("A device runs the same AI CPU operators more slowly than the others"),
         phrase(
             "Over the operators that another device ran too, and at least 20 rows, the device's task time is at least "
             "--straggler-ratio times what the median of the other devices would need for as many calls.\n"
             "In a synchronous job every rank waits for it. Usual causes are larger or more skewed input on that rank, "
             "and other work on its AI CPUs. Only profiles that were taken at the same time are compared.\n"
             "Start with the operators that the finding names.")},
        {"unsupported-input", Severity::warning, phrase("AI CPU data is in a form that is not decoded"),
         phrase(
             "CANN releases of 2020 wrote DATA_PREPROCESS.AICPU as text with no stream or task ids, which cannot fill "
             "msprof's tables.\n"
             "Read the file as text, or profile again with a newer CANN.")},
        {"no-aicpu-records", Severity::note, phrase("A profile has no AI CPU records"),
         phrase("It has data files, but no aicpu.data or DATA_PREPROCESS file in any device folder.\n"
                "msprof writes those only with --aicpu=on, and only if something ran on the AI CPU.\n"
                "Profile again with that flag, and give the whole PROF_* folder.")},
        {"unknown-record", Severity::note, phrase("Records of a type that has no table were counted and skipped"),
         phrase("The device writes types that msprof does not read, such as 6 (a KFC task in an older layout) and 14 "
                "(AST), and a newer CANN may add more. Many different types point to a damaged file.\n"
                "All other records are stored, so there is nothing to do.")},
        {"device-summary", Severity::note, phrase("What was read and stored for one device"),
         phrase(
             "Gives the records read, the rows of each table, the sum of task times, the clock, the layout, and what "
             "became of every byte.\n"
             "The databases are in aicpu-persistence/PROFILE/device_N/sqlite under the output folder.")},
        {"slowest-operators", Severity::note, phrase("The operators that took most of a device's AI CPU time"),
         phrase(
             "Ranks operators by total task time; --top says how many. Names come from the profile's host folder, and "
             "rows without one are grouped by stream and task.\n"
             "An operator often runs on the AI CPU because no AI Core kernel takes its data type, such as int64 or "
             "float64. Another type or an equivalent operator may move it there.")},
    };
}

npudiag::Analyzer make_analyzer() {
    return {
        .name = aicpu::analyzer_name,
        .version = NPUDIAG_VERSION,
        .summary =
            phrase("Stores the AI CPU records of msprof profiles in SQLite, device by device, and finds stragglers"),
        .help = phrase("Reads PROF_* folders at any depth, and writes msprof's databases to\n"
                       "OUT/aicpu-persistence/PROFILE/device_N/sqlite. The input is not changed."),
        .options =
            {{.name = "layout",
              .type = OptionType::choice,
              .help = phrase("Units and columns of the databases: ms as older msprof has them, ns as the newest"),
              .default_value = "ms",
              .choices = "ms|ns"},
             {.name = "csv", .type = OptionType::flag, .help = phrase("Also write aicpu.csv, dp.csv and aicpu_mi.csv")},
             {.name = "top",
              .type = OptionType::integer,
              .help = phrase("How many of each device's slowest operators to list"),
              .default_value = "5",
              .value_name = "N"},
             {.name = "straggler-ratio",
              .type = OptionType::number,
              .help = phrase("Report a device that takes at least this many times as long as the others"),
              .default_value = "1.5",
              .value_name = "X"}},
        .rules = rules(),
        .validate = validate,
        .scan = aicpu::scan,
        .conclude = conclude,
        .defaults_are_valid = true};
}

}  // namespace

NPUDIAG_PLUGIN(make_analyzer)
