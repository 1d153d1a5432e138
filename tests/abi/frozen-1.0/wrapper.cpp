// A plugin written for the wrapper of SDK 1.0. It must compile, as C++17, and run with every later 1.x wrapper.
#include <npudiag/plugin.hpp>
#include <npudiag/visuals.hpp>

#ifndef NAME
#define NAME "wrapper"
#endif

namespace {

using npudiag::Json;

void validate(const npudiag::Run& run) {
    if (run.integer("level") == 0) throw npudiag::UsageError("level 0 is refused");
}

Json surroundings(const npudiag::Run& run, const npudiag::File& file) {
    npudiag::Reader reader = run.open(file);
    char first = 0;
    reader.read(0, &first, 1);
    Json facts = Json::object({{"level", run.integer("level")},
                               {"given", run.given("level")},
                               {"ratio", run.number("ratio")},
                               {"loud", run.flag("loud")},
                               {"unit", run.text("unit")},
                               {"tags", run.texts("tag")},
                               {"first", std::string(1, first)},
                               {"start", reader.read_all(3)},
                               {"name", file.name()},
                               {"folder", file.folder()},
                               {"size", file.size_bytes()}});
    facts.set("usable", run.jobs() > 0 && !run.data_folders().empty() && !run.output_folder().empty() &&
                            !run.cancelled() && !reader.damaged() && file.is_text() && !file.is_named() &&
                            !file.is_compressed() && !file.head().empty() && file.index() == 0 &&
                            file.disk_path()[0] == '/' && file.root()[0] == '/');
    return facts;
}

std::vector<Json> every_visual() {
    namespace visuals = npudiag::visuals;
    return {visuals::table("T", {"c"}, {Json::array({1})}), visuals::bars("B", "ms", {{"a", 1, visuals::Tone::good}}),
            visuals::histogram("H", "value", 0, 1, {1, 2}),
            visuals::ranges("R", "line", {{"a", 1, 2, visuals::Tone::bad, "x"}}),
            visuals::grid("G", {{"node", "0", "waits", visuals::Tone::warning}})};
}

npudiag::Finding seen(const npudiag::File& file, const npudiag::Line& line) {
    npudiag::Finding finding{
        "seen", "A line was seen.", "Read it.", {npudiag::evidence(file, line).mark("fault", "here")}};
    finding.facts.set("address", npudiag::hex(line.offset))
        .set("literal", line.literals[line.literal_count - 1])
        .set("before", line.before);
    finding.severity = npudiag::Severity::error;
    finding.role = npudiag::Role::cause;
    finding.count = 3;
    finding.stack = {{"inner", "a.cpp", 7, 3, "a.out", 0x1a2b, false, true, "int x;", 7}};
    finding.details = {{"pc", "0x10"}};
    finding.visuals = every_visual();
    finding.verdict = "It was seen.";
    finding.order = -1;
    return finding;
}

npudiag::Scanned scan(const npudiag::Run& run) {
    const std::vector<npudiag::File> files = run.files();
    if (files.empty()) return npudiag::Scanned::nothing;
    const npudiag::File& file = files.front();
    run.debug("debug");
    run.info("info");
    run.notice("notice");
    run.warn("logged");
    run.progress(0, 1, "files");
    run.stop_if_cancelled();
    run.search(file, run.matcher({"absent", "fault"}), [&](const npudiag::Line& line) {
        const npudiag::Finding finding = seen(file, line);
        run.report(finding);
        run.store("place", finding.evidence.front().to_json());
        return npudiag::Next::stop;
    });
    run.report({"surroundings", "They were read.", "", {}, surroundings(run, file)});
    // An exception must pass the host's frames, whichever runtime either of us has.
    try {
        run.search(file, {}, [](const npudiag::Line&) { throw std::runtime_error("Caught again."); });
    } catch (const std::runtime_error& error) {
        run.remark(error.what());
    }
    return npudiag::Scanned::something;
}

void explain(const npudiag::Run& run, std::string_view id) {
    run.declare({std::string(id), npudiag::Severity::note, "Declared at run time", "It is late."});
}

void conclude(const npudiag::Run& run) {
    explain(run, "late");
    npudiag::FindingId cause = 0;
    run.findings(NAME, "seen", [&](const npudiag::Record& record) { cause = record.finding_id; });
    run.records(NAME, "place", [&](const npudiag::Record& record) {
        npudiag::Finding finding{"late", std::string(record.analyzer) + " stored " + std::string(record.kind) + '.'};
        finding.role = npudiag::Role::consequence;
        finding.evidence = {record.evidence(Json::object({{"file", record.path("job.log")}, {"line", 2}}))};
        finding.facts.set("node", record.node).set("is_object", record.json.front() == '{');
        run.link(run.report(finding), cause);
    });
}

npudiag::Analyzer declare() {
    using npudiag::OptionType;
    return {NAME,
            "1",
            "Uses all of the wrapper",
            "More help.",
            {"absent"},
            {{"level", OptionType::integer, "A number", "5"},
             {"ratio", OptionType::number, "A ratio", "0.5"},
             {"loud", OptionType::flag, "A flag"},
             {"unit", OptionType::choice, "A choice", "ms", "ms|ns"},
             {"tag", OptionType::text, "Texts", "", "", "TAG", true, false, false},
             {"most", OptionType::size, "A size"},
             {"from", OptionType::path, "A path"}},
            {{"seen", npudiag::Severity::warning, "A line", "It holds a word."},
             {"surroundings", npudiag::Severity::warning, "Facts"}},
            validate,
            scan,
            conclude,
            explain};
}

}  // namespace

NPUDIAG_PLUGIN(declare)
