#include "pipeline/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <random>

#include "bundle/input_marks.hpp"
#include "input/indexer.hpp"
#include "npudiag/json.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "pipeline/evidence_context.hpp"
#include "pipeline/files_nearby.hpp"
#include "pipeline/job_failure.hpp"
#include "pipeline/unsearched_files.hpp"
#include "store/conclude_reader.hpp"
#include "store/format.hpp"
#include "system/errors.hpp"
#include "system/log.hpp"
#include "system/machine.hpp"
#include "system/signals.hpp"

namespace npudiag::host {
namespace {

ScanRow describe_scan(const std::string& node, const std::vector<std::string>& paths, const InputIndex& index) {
    std::random_device random;
    const std::time_t time = std::time(nullptr);
    std::tm utc{};
    std::array<char, 32> started{};
    std::strftime(started.data(), started.size(), "%FT%TZ", gmtime_r(&time, &utc));
    Json absolute = Json::array();
    for (const std::string& path : paths) {
        absolute.push(path == "-" ? path : std::filesystem::absolute(path).lexically_normal().native());
    }
    ScanRow scan{fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random()), to_valid_utf8(node),
                 machine_name(), started.data(), absolute.dump()};
    std::uint64_t digest = kit::stable_hash("");
    for (const InputFile& file : index.files) {
        if ((file.flags & NPUDIAG_FILE_NO_LOG) != 0) continue;
        ++scan.files;
        scan.bytes += file.size_bytes;
        digest = kit::stable_hash(fmt::format("{}\n{}\n{}", file.path, file.size_bytes, file.head), digest);
    }
    scan.input_digest = hex(digest);
    scan.node_was_given = !node.empty();
    return scan;
}

std::string nothing_to_read(const AnalyzerRunner& runner, const std::vector<std::string>& paths,
                            const IndexedInput& input) {
    if (input.index.files.empty() && input.saved_reports == 1 && paths.size() == 1 &&
        !std::filesystem::is_directory(paths[0])) {
        return say(
            "{path} is a report that npudiag saved, and no log; give the job's logs, or show a stored run again with "
            "`npudiag report OUT`",
            {{"path", paths[0] == "-" ? "stdin" : paths[0]}});
    }
    std::vector<std::string> names;
    for (const ChosenAnalyzer& analyzer : runner.analyzers()) {
        if (analyzer.plugin.declaration.scans) names.push_back(analyzer.name());
    }
    const std::vector<Argument> facts{{"paths", kit::join(paths, ", ")},
                                      {"files", kit::counted(input.index.files.size(), "file")},
                                      {"analyzers", say_joined(names, " or ")}};
    std::vector<std::string> lines{
        input.index.files.empty() ? say("nothing to read in {paths}: it holds no file that can be read", facts)
        : names.size() > 2
            ? say("nothing to read in {paths}: it holds {files}, and none is of a kind that an analyzer reads", facts)
            : say("nothing to read in {paths}: it holds {files}, and none is of a kind that {analyzers} reads", facts)};
    if (input.index.files.size() == 1 &&
        (input.index.files[0].flags & (NPUDIAG_FILE_NAMED | NPUDIAG_FILE_TEXT)) == NPUDIAG_FILE_NAMED)
        lines.push_back(
            say("It does not look like text. If it is a log in UTF-16 with no byte order mark, save it as UTF-8."));
    lines.insert(lines.end(), input.remarks.begin(), input.remarks.end());
    return say_joined(lines, "\n  ");
}

// A host's finding starts with a relative path, before which a merge puts the machine.
InputProblem unread_path(const std::string& given, const std::error_code& error) {
    const std::filesystem::path whole = std::filesystem::absolute(given).lexically_normal();
    const std::string path =
        given == "-" ? "stdin" : (whole.has_filename() ? whole : whole.parent_path()).filename().native();
    return {
        path,
        say(error ? "{path} was not read: cannot open {given}: {cause}."
                  : "{path} was not read: {given} holds nothing that an analyzer reads.",
            {{"path", path}, {"given", given}, {"cause", Text(error.message())}}),
        phrase(
            "The first failure may be in logs that were not read. Check where the job writes them on that machine.")};
}

std::vector<InputProblem> unread_paths(const std::vector<std::string>& paths, const IndexedInput& input,
                                       bool has_read) {
    std::vector<InputProblem> unread;
    for (const std::string& path : paths) {
        const std::error_code error = opening_error(path);
        if (error || !has_read || std::ranges::count(input.empty_paths, path) > 0)
            unread.push_back(unread_path(path, error));
    }
    return unread;
}

// A project that has not run yet, with its images and archives: the report of all analyzers says that no log was found.
bool is_source_alone(const InputIndex& index, const InputSelection& selection) {
    if (std::ranges::count(selection.flags, "--plugins") > 0) return false;
    bool has_source = false;
    bool is_all_passed_over = !index.files.empty();
    for (const InputFile& file : index.files) {
        if (is_log(file.flags)) return false;
        has_source = has_source || file.text_kind == TextKind::source;
        is_all_passed_over = is_all_passed_over && (file.flags & NPUDIAG_FILE_NO_LOG) != 0;
    }
    return has_source || is_all_passed_over;
}

bool is_stream(const std::string& path) {
    std::error_code absent;
    return path == "-" || std::filesystem::is_other(path, absent);
}

// As the index has them.
std::set<std::string> disk_paths_of(const std::set<std::string>& paths) {
    std::set<std::string> whole;
    for (const std::filesystem::path path : paths) {
        std::error_code ignored;
        whole.insert(std::filesystem::is_directory(path, ignored)
                         ? std::filesystem::canonical(path, ignored)
                         : std::filesystem::canonical(std::filesystem::absolute(path).parent_path(), ignored) /
                               path.filename());
    }
    return whole;
}

IndexedInput index_selection(const InputSelection& selection, const InputLimits& limits, Scratch& scratch) {
    IndexedInput input = index_input(selection.paths, limits, scratch, selection.admit);
    const std::set<std::string> found = disk_paths_of(selection.found);
    FileTable& files = input.index.files;
    for (std::size_t at = 0; at < files.size(); ++at) {
        if (found.contains(files.entry(at).disk_path))
            files.update(at, [](InputFile& file) { file.flags &= ~std::uint32_t{NPUDIAG_FILE_NAMED}; });
    }
    if (selection.remarks) {
        const std::vector<Text> remarks = selection.remarks();
        input.remarks.insert(input.remarks.begin(), remarks.begin(), remarks.end());
    }
    return input;
}

void analyze_into(const OutputFolder& out, const Settings& settings, const AnalyzerRunner& runner,
                  const InputSelection& selection) {
    const std::vector<std::string>& paths = selection.paths;
    StoreWriter store(out / store_name, false, settings.text("fail-on"));
    for (const ChosenAnalyzer& analyzer : runner.analyzers())
        store.add_analyzer(analyzer.plugin.declaration, analyzer.given, analyzer.plugin.path);
    store.commit();

    Scratch scratch(out / scratch_name);
    IndexedInput input = index_selection(selection, runner.input_limits(), scratch);
    const ScanRow scan = describe_scan(settings.text("node"), paths, input.index);
    log(LogLevel::info, say("the input has {files} ({size})",
                            {{"files", kit::counted(scan.files, "file")}, {"size", kit::size_in_words(scan.bytes)}}));
    const std::int64_t scan_id = store.add_scan(scan);
    for (const InputProblem& problem : input.problems) store.add_problem(scan_id, problem);
    for (const std::string& remark : input.remarks) store.add_result(scan_id, host_name, RemarkMessage{remark});
    if (selection.failure) store_job_failure(store, scan_id, *selection.failure);
    if (selection.repeats_by_flag && selection.found.size() == paths.size())
        store.add_result(scan_id, host_name, RecordMessage{this_machine_record_kind, "{}"});

    const bool has_read = runner.scan(input.index, scan_id, out, store);
    for (const std::string& remark : remarks_on_unsearched_files(input.index, store.database())) {
        store.add_result(scan_id, host_name, RemarkMessage{remark});
        input.remarks.push_back(remark);
    }
    if (settings.flag("keep-going")) {
        for (const InputProblem& problem : unread_paths(paths, input, has_read && scan.bytes > 0))
            store.add_problem(scan_id, problem, "missing-input");
    } else if (!has_read && input.problems.empty() && !is_source_alone(input.index, selection) && !selection.failure) {
        // Damaged input is a finding even if nothing else is left of it.
        throw WrongCall(nothing_to_read(runner, paths, input));
    }
    runner.conclude(out, store);
    report_job_failures(store);
    store.rank();
    advise_on_files_nearby(store, selection);
    store_input_marks(store, scan_id, input.index, disk_paths_of(selection.machine_logs),
                      {std::ranges::any_of(paths, is_stream) ? out.absolute() : "", runner.input_limits()});
    store_evidence_context(store, input.index, runner.input_limits());
    store.finish(interrupted());
}

}  // namespace

std::string run_analysis(const Settings& settings, std::vector<ChosenAnalyzer> analyzers,
                         const InputSelection& selection, const std::string& output) {
    check_paths(selection.paths, settings.flag("keep-going"));
    AnalyzerRunner runner(settings, std::move(analyzers));
    runner.validate();
    const OutputFolder out(output);
    out.discard_if_refused([&] { analyze_into(out, settings, runner, selection); });
    return out.name();
}

}  // namespace npudiag::host
