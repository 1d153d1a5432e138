#include "launch/job_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstring>
#include <optional>
#include <thread>

#include "launch/job_signals.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/say.hpp"
#include "system/log.hpp"

namespace npudiag::host {
namespace {

class JobWatch {
public:
    JobWatch(pid_t job, Relay& relay) : job_(job), relay_(relay) {}

    JobEnd wait() {
        sigset_t all;
        sigfillset(&all);
        while (!end_) {
            siginfo_t got{};
            // Memory that was too short for the relay may be too short for the next, for a while.
            const timespec retry{.tv_sec = 0, .tv_nsec = 50'000'000};
            if (sigtimedwait(&all, &got, has_relay_ ? nullptr : &retry) < 0 || got.si_signo == SIGCHLD) {
                reap();
            } else if (got.si_pid != job_ && got.si_pid != getpid()) {
                pass_on(got.si_signo);
            } else {
                relay_.has_also_got(got.si_signo);
            }
            // A shell gets its terminal back only when we stop too. Who stops the job alone will continue it alone.
            if (is_stopped_ && stop_signal_ != 0 && !is_undone(stop_signal_))
                suffer_signal(std::exchange(stop_signal_, 0));
        }
        // A job may handle such a signal and run on for weeks.
        end_->was_asked_to_end = asked_to_end_at_ && Clock::now() < *asked_to_end_at_ + std::chrono::minutes(1);
        return *end_;
    }

private:
    using Clock = std::chrono::steady_clock;

    // Any child: as a container's first process, we get all orphans.
    void reap() {
        int status = 0;
        for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG | WUNTRACED | WCONTINUED)) > 0;) {
            if (WIFEXITED(status) || WIFSIGNALED(status)) relay_.note_end_of(child);
            if (child != job_) continue;
            is_stopped_ = WIFSTOPPED(status);
            if (WIFEXITED(status)) end_ = {.status = WEXITSTATUS(status)};
            if (WIFSIGNALED(status)) end_ = {.status = 128 + WTERMSIG(status), .signal = WTERMSIG(status)};
        }
        has_relay_ = relay_.keep_running();
    }

    // A terminal, a shell and a scheduler signal the job themselves. To a job, a second SIGINT or SIGTERM means haste.
    void pass_on(int signal) {
        if (asks_to_end(signal)) asked_to_end_at_ = Clock::now();
        if (asks_to_stop(signal)) stop_signal_ = signal;
        if (signal == SIGCONT) stop_signal_ = 0;
        // Time for a sender that goes from process to process.
        if (signal != SIGWINCH) std::this_thread::sleep_for(std::chrono::milliseconds(30));
        if (!relay_.has_also_got(signal)) {
            if (!is_undone(signal)) kill(job_, signal);
            return;
        }
        take_pending_signal(signal);
        // Without us, the group that the job has made would be the one that was signalled.
        if (getpgid(job_) == job_) kill(-job_, signal);
    }

    pid_t job_;
    Relay& relay_;
    bool has_relay_ = true;
    std::optional<JobEnd> end_;
    std::optional<Clock::time_point> asked_to_end_at_;
    bool is_stopped_ = false;
    int stop_signal_ = 0;
};

int exec_job(const std::vector<std::string>& command) {
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
    words.push_back(nullptr);
    restore_signals();
    execvp(words[0], words.data());
    return errno;
}

int refuse_command(const std::string& program, int error) {
    log(LogLevel::error,
        say("cannot run {program}: {cause}", {{"program", program}, {"cause", kit::system_cause(error)}}));
    return error == ENOENT ? 127 : 126;
}

}  // namespace

int become_job(const std::vector<std::string>& command) { return refuse_command(command.front(), exec_job(command)); }

JobEnd run_job(const std::vector<std::string>& command, Relay& relay) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno(phrase("cannot make a pipe"));
    const Descriptor exec_result(ends[0]);
    Descriptor jobs_end(ends[1]);
    const pid_t launch = getpid();
    const pid_t job = fork();
    if (job < 0) throw_errno(phrase("cannot start a process"));
    if (job == 0) {
        // SIGKILL cannot be passed on, and whoever sends it to us means the job.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != launch) _exit(1);
        relay.connect_job();
        const int error = exec_job(command);
        _exit(write(jobs_end.get(), &error, sizeof error) < 0 ? 1 : 0);
    }
    jobs_end = Descriptor();
    relay.let_go();
    if (int error = 0; read(exec_result.get(), &error, sizeof error) > 0)
        return {.status = refuse_command(command.front(), error), .has_started = false};

    // Whoever is at the other end of these must see the job close them. Our own output is the report.
    dup2(Descriptor(open("/dev/null", O_RDONLY)).get(), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::vector<int> needed = relay.descriptors();
    needed.insert(needed.end(), {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, exec_result.get()});
    close_all_but(needed);
    return JobWatch(job, relay).wait();
}

int end_as(const JobEnd& end) {
    if (end.signal != 0) {
        // Our core would overwrite the job's.
        prctl(PR_SET_DUMPABLE, 0);
        suffer_signal(end.signal);
    }
    return end.status;
}

}  // namespace npudiag::host
