#include "options.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "disk/file_tree.hpp"
#include "disk/journal.hpp"
#include "formats/signs.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"

namespace npudiag::bisector {
namespace {

constexpr std::int64_t most_confirm = 1000;

Mode mode_of(const Run& run) {
    const bool has_test = run.given("test-cmd");
    const bool has_file = run.given("cce-file");
    if (run.flag("restore")) return Mode::restore;
    if (run.given("cce-line") && !has_file) throw UsageError(phrase("--cce-line needs --cce-file"));
    if (run.given("cce-line")) return Mode::map_line;
    if (has_file && !has_test) {
        throw UsageError(
            phrase("--cce-file needs --test-cmd to search the kernel, or --cce-line to map one of its lines"));
    }
    return has_test ? Mode::search : Mode::read_traces;
}

std::string existing_folder(const Run& run, const char* option) {
    const std::string path = run.text(option);
    if (!is_folder(path))
        throw UsageError(say("--{option}: {path} is no folder", {{"option", option}, {"path", path}}));
    return real_path(path);
}

void check_search_options(const Options& options, std::int64_t confirm) {
    if (kit::trim(options.test_cmd).empty()) throw UsageError(phrase("--test-cmd is empty"));
    if (confirm < 1 || confirm > most_confirm) {
        throw UsageError(say("--confirm must be from 1 to {most_confirm}, not {confirm}",
                             {{"most_confirm", most_confirm}, {"confirm", confirm}}));
    }
    if (options.test_timeout_s <= 0) throw UsageError(phrase("--test-timeout must be more than 0 seconds"));
    if (path_exists(options.device_log_path) && !is_folder(options.device_log_path)) {
        throw UsageError(
            say("--device-log-path: {device_log_path} is no folder", {{"device_log_path", options.device_log_path}}));
    }
    try {
        const SignReader reader(options.error_pattern);
    } catch (const std::invalid_argument& error) {
        throw UsageError(say("--error-pattern is no RE2 pattern: {cause}", {{"cause", Text(error.what())}}));
    }
}

}  // namespace

std::vector<Option> declared_options() {
    using enum OptionType;
    return {
        {.name = "test-cmd",
         .help = phrase("The failing test, run by /bin/sh -c in the run folder"),
         .value_name = "CMD",
         .active = true},
        {.name = "run-path",
         .type = path,
         .help = phrase("Where the test runs"),
         .default_value = ".",
         .value_name = "DIR"},
        {.name = "pypto-path",
         .type = path,
         .help = phrase("PyPTO's source tree; needed only to rebuild it with tracing"),
         .default_value = ".",
         .value_name = "DIR"},
        {.name = "device-log-path",
         .type = path,
         .help = phrase("Where the test's logs go, if not in the output folder; nothing in it is deleted"),
         .value_name = "DIR"},
        {.name = "skip-machine-check", .type = flag, .help = phrase("Never edit the installed aicore_entry.h")},
        {.name = "skip-rebuild", .type = flag, .help = phrase("Never build or install PyPTO")},
        {.name = "use-pypto-test-framework",
         .type = flag,
         .help = phrase("Look for output and logs in the folders of the Pypto_Test harness")},
        {.name = "cce-file",
         .type = path,
         .help = phrase("Search this kernel only"),
         .value_name = "FILE",
         .active = true},
        {.name = "cce-line",
         .type = integer,
         .help = phrase("Only map this line of --cce-file to its Python line; no test runs"),
         .value_name = "N",
         .active = true},
        {.name = "test-timeout",
         .type = number,
         .help = phrase("Time limit for each run; if the unchanged test exceeds it, the search is for a hang"),
         .default_value = "1800",
         .value_name = "SECONDS"},
        {.name = "confirm",
         .type = integer,
         .help = phrase("Clean runs needed to believe a pass that the answer rests on"),
         .default_value = "3",
         .value_name = "N"},
        {.name = "error-pattern",
         .help = phrase("What a line of the test's output holds when the fault shows (RE2, any case)"),
         .value_name = "REGEX"},
        {.name = "restore", .type = flag, .help = phrase("Only undo what a killed run left"), .active = true},
    };
}

Options read_options(const Run& run) {
    const Mode mode = mode_of(run);
    if (mode == Mode::read_traces) return {};
    Options options{.mode = mode,
                    .test_cmd = run.text("test-cmd"),
                    .run_path = existing_folder(run, "run-path"),
                    .pypto_path = existing_folder(run, "pypto-path"),
                    .device_log_path = run.text("device-log-path"),
                    .cce_file = run.text("cce-file"),
                    .cce_line = run.integer("cce-line"),
                    .error_pattern = run.text("error-pattern"),
                    .test_timeout_s = run.number("test-timeout"),
                    .confirm = static_cast<unsigned>(run.integer("confirm")),
                    .skip_machine_check = run.flag("skip-machine-check"),
                    .skip_rebuild = run.flag("skip-rebuild"),
                    .use_pypto_test_framework = run.flag("use-pypto-test-framework")};
    if (mode == Mode::search) check_search_options(options, run.integer("confirm"));
    // Undoing a killed run may bring the file back.
    const bool may_come_back = mode == Mode::search && path_exists(journal_folder(options.run_path));
    if (mode != Mode::restore && !options.cce_file.empty() && !may_come_back) read_cce_file(options);
    return options;
}

std::string read_cce_file(const Options& options) {
    auto text = kit::read_file(options.cce_file, SIZE_MAX);
    if (!text) {
        throw UsageError(say("--cce-file: cannot read {cce_file}: {cause}",
                             {{"cce_file", options.cce_file}, {"cause", kit::system_cause()}}));
    }
    const std::int64_t lines =
        std::count(text->begin(), text->end(), '\n') + (text->empty() || text->ends_with('\n') ? 0 : 1);
    if (options.mode == Mode::map_line && (options.cce_line < 1 || options.cce_line > lines)) {
        throw UsageError(say("--cce-line {cce_line} is outside {cce_file}, which has {lines}",
                             {{"cce_line", options.cce_line},
                              {"cce_file", options.cce_file},
                              {"lines", kit::counted(static_cast<std::uint64_t>(lines), "line")}}));
    }
    return std::move(*text);
}

std::string path_from_environment(const Options& options, const char* variable) {
    const char* value = std::getenv(variable);
    if (value == nullptr || *value == '\0') return "";
    return *value == '/' ? value : options.run_path + '/' + value;
}

}  // namespace npudiag::bisector
