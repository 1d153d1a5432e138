#include <sys/prctl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "cli/commands.hpp"
#include "launch/diagnosis.hpp"
#include "launch/job_signals.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/say.hpp"
#include "places/place_pattern.hpp"
#include "report/output.hpp"
#include "system/errors.hpp"
#include "system/installation.hpp"
#include "system/log.hpp"
#include "system/signals.hpp"

namespace npudiag::host {
namespace {

constexpr const char* launch_help = phrase(R"(Usage: npudiag launch [options] -- COMMAND...

Runs a job with a log folder of its own, and diagnoses it if it fails. Its input, output, signals
and exit status are its own. The report goes to standard error; a good job gets no word.
Without -o, the run is stored in the job's log folder.
)");

std::optional<JobFolder> make_job_folder(const Settings& settings) {
    try {
        if (const auto root = first_set_place(settings.text("log-folder"))) return JobFolder(*root);
    } catch (const std::system_error& error) {
        log(LogLevel::info, error.what());
    }
    return std::nullopt;
}

// Throws only before the job has started.
int watch_job(const Settings& settings, const Arguments& command) {
    // After weeks, the binary may have been replaced, and its link then names no file.
    own_binary();
    Relay relay(settings.number("max-console-size"), command);
    FailedJob job{.folder = make_job_folder(settings)};
    clock_gettime(CLOCK_REALTIME_COARSE, &job.started_at);
    if (job.folder) job.started_at = job.folder->made_at();
    set_job_variables(settings.texts("launch-variables"), job.folder ? job.folder->path() : "");
    job.end = run_job(command, relay);

    // As after `| head`, SIGPIPE is no failure.
    const bool has_failed = job.end.has_started && job.end.status != 0 && job.end.status != 128 + SIGPIPE;
    try {
        if (std::optional<RelayedOutput> output = relay.finish(has_failed)) {
            if (output->write_error == EOWNERDEAD) {
                log(LogLevel::warning,
                    say("a part of the job's output may be missing, as the process that passes it on was killed"));
            } else if (output->write_error != 0) {
                log(LogLevel::warning, say("some of the job's output could not be written: {cause}",
                                           {{"cause", kit::system_cause(output->write_error)}}));
            }
            if (output->was_killed_at_work) {
                log(LogLevel::warning,
                    say("the process that passes the job's output on was killed in a read or write, so "
                        "one piece of the output may stand twice or be missing"));
            }
            job.console = std::move(output->console);
            if (has_failed) diagnose(settings, job);
        }
        if (job.folder) job.folder->remove_if_empty();
    } catch (const std::exception& error) {
        log(LogLevel::warning, error.what());
    }
    return end_as(job.end);
}

}  // namespace

int launch_command(const Arguments& arguments) {
    const bool has_options = !arguments.empty() && arguments.front().starts_with('-');
    const auto divider = has_options ? std::ranges::find(arguments, "--") : arguments.begin();
    const Arguments command(has_options && divider != arguments.end() ? divider + 1 : divider, arguments.end());
    const CommandLine line = parse_command_line({arguments.begin(), divider}, on_launch);
    if (line.wants_help) {
        print_help(launch_help, on_launch);
        return exit_clean;
    }
    if (command.empty() || !line.operands.empty())
        throw WrongCall(phrase("launch needs its options, then --, then the job: npudiag launch -- python train.py"));
    // A slip in the flags shows at once. A configuration that is broken on one machine must not stop the job.
    Settings::check_flags(line.flags);

    // The job's orphans go where they would without us.
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    block_all_signals();
    throw_if_interrupted();
    try {
        return watch_job(settings_from(line), command);
    } catch (const std::exception& error) {
        log(LogLevel::warning,
            say("the job runs, but will not be diagnosed: {cause}", {{"cause", Text(error.what())}}));
    }
    return become_job(command);
}

}  // namespace npudiag::host
