#include "launch/diagnosis.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <thread>

#include "cli/commands.hpp"
#include "launch/job_signals.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "pipeline/job_failure.hpp"
#include "places/place_pattern.hpp"
#include "places/this_machine.hpp"
#include "report/wording.hpp"
#include "system/errors.hpp"
#include "system/log.hpp"
#include "system/orphans.hpp"
#include "system/signals.hpp"

namespace npudiag::host {
namespace {

// For when the job's own folder is on a full or read-only disk. Anyone may make a name in `shared`.
JobFolder spare_folder(const std::string& shared) {
    const std::string own = fmt::format("{}/npudiag-{}", shared, geteuid());
    struct stat status{};
    if ((mkdir(own.c_str(), 0700) != 0 && errno != EEXIST) || lstat(own.c_str(), &status) != 0)
        throw_errno(say("cannot make {path}", {{"path", own}}));
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid())
        throw kit::SystemError(EPERM, say("cannot use {path}", {{"path", own}}));
    return JobFolder(own);
}

class Diagnosis {
public:
    Diagnosis(const Settings& settings, const FailedJob& job)
        : settings_(settings),
          job_(job),
          logs_(logs_of_launch(settings, job.folder ? job.folder->path() : "", job.started_at)) {}

    void run() {
        if (job_.folder && try_in([&] { return *job_.folder; })) return;
        const char* temporary = std::getenv("TMPDIR");
        for (const char* shared : {temporary != nullptr ? temporary : "/tmp", "/dev/shm"}) {
            if (try_in([&] { return spare_folder(shared); })) return;
        }
    }

private:
    // False after a fault that another folder may mend.
    bool try_in(const std::function<JobFolder()>& make_folder) {
        std::optional<JobFolder> folder;
        try {
            folder = make_folder();
            folder->prune_others(settings_.number("max-failed-jobs"));
            kit::write_file(folder->console(), job_.console);
            report_in(*folder);
            return true;
        } catch (const std::system_error& error) {
            log(LogLevel::warning, error.what());
        } catch (const StoreError& error) {
            log(LogLevel::warning, error.what());
        }
        if (folder) {
            std::error_code ignored;
            for (const std::string& own : {folder->run(), folder->console()}) std::filesystem::remove_all(own, ignored);
            folder->remove_if_empty();
        }
        return false;
    }

    void report_in(const JobFolder& folder) {
        InputSelection input = logs_;
        input.add_named(folder.console());
        const JobFailure failure{job_.end.status, job_.end.signal};
        input.failure = failure;
        // Whoever stops a job waits for its end, and seldom for a report. A merge needs every machine's run.
        if (job_.end.was_asked_to_end && !settings_.given("output")) {
            log(LogLevel::notice,
                say("the job was stopped. To diagnose it: {command}", {{"command", input.command()}}));
            return;
        }
        log(LogLevel::notice, failure_in_words(failure));
        if (const auto stored = store_as_asked(input, folder)) {
            report_stored(*stored, settings_);
        } else {
            report_stored(analyze_with(settings_, input, folder.run()), settings_);
        }
    }

    std::optional<std::string> store_as_asked(const InputSelection& input, const JobFolder& folder) {
        if (!settings_.given("output") || std::exchange(has_tried_output_, true)) return std::nullopt;
        const std::string output = with_variables(settings_.text("output")).value_or(settings_.text("output"));
        std::string fault;
        // A job that is started again, and each task of one srun, comes with the same option.
        for (const std::string& place : {output, output + '/' + folder.path().filename().native()}) {
            try {
                return analyze_with(settings_, input, place);
            } catch (const std::exception& error) {
                fault = error.what();
            }
        }
        log(LogLevel::warning, fault);
        return std::nullopt;
    }

    const Settings& settings_;
    const FailedJob& job_;
    InputSelection logs_;
    bool has_tried_output_ = false;
};

[[noreturn]] void become_diagnosis(const Settings& settings, const FailedJob& job) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    adopt_orphans();
    catch_interrupts();
    // A scheduler's warning signals are for the job.
    for (const int signal : {SIGUSR1, SIGUSR2, SIGTSTP, SIGTTOU}) std::signal(signal, SIG_IGN);
    unblock_all_signals();
    try {
        Diagnosis(settings, job).run();
    } catch (const Interrupted&) {
        log(LogLevel::warning, say("the diagnosis was interrupted"));
    } catch (const std::exception& error) {
        log(LogLevel::warning, say("the job was not diagnosed: {cause}", {{"cause", Text(error.what())}}));
    }
    _exit(0);
}

}  // namespace

void diagnose(const Settings& settings, const FailedJob& job) {
    using Clock = std::chrono::steady_clock;
    using namespace std::chrono_literals;
    const pid_t child = fork();
    if (child == 0) become_diagnosis(settings, job);
    if (child < 0) {
        log(LogLevel::warning, say("the job was not diagnosed: {cause}", {{"cause", kit::system_cause()}}));
        return;
    }
    const std::uint64_t limit_s = std::min<std::uint64_t>(settings.number("max-report-time"), 1U << 24U);
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(limit_s);
    std::optional<Clock::time_point> last_moment;
    int status = 0;
    for (; waitpid(child, &status, WNOHANG) == 0; std::this_thread::sleep_for(5ms)) {
        const bool is_late = Clock::now() > deadline;
        if (!last_moment && (is_late || take_signal_to_end())) {
            // It then reports what it has.
            kill(child, SIGTERM);
            last_moment = Clock::now() + 5s;
        }
        if (last_moment && Clock::now() > *last_moment) {
            // It may hang on a dead disk or a full pipe, so there is no waiting for it, and no word.
            kill(child, SIGKILL);
            return;
        }
    }
    if (WIFSIGNALED(status))
        log(LogLevel::warning, say("the job was not diagnosed: {cause}", {{"cause", strsignal(WTERMSIG(status))}}));
    if (last_moment && *last_moment > deadline + 5s)
        log(LogLevel::warning, say("the diagnosis was cut short; --max-report-time gives it longer"));
}

}  // namespace npudiag::host
