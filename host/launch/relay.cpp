#include "launch/relay.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <mutex>
#include <thread>

#include "launch/job_signals.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/say.hpp"

namespace npudiag::host {
namespace {

// A request is one byte: one of these, or the number of a signal that the relay is asked about.
enum RelayRequest : std::uint8_t { finish_good_job = 254, finish_failed_job = 255 };

bool are_one_file(int a, int b) {
    struct stat first{};
    struct stat second{};
    return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

// `pkill npudiag` and `pkill -f npudiag` must not hit the relay, or their signal would seem to have reached the job.
void rename_relay(const std::vector<std::string>& command) {
    constexpr std::string_view name = "job-output";
    prctl(PR_SET_NAME, name.data());
    // The words lie one after the other. Ours are written over, and the job's stay.
    char* end = program_invocation_name;
    while (command.front() != end) end += std::strlen(end) + 1;
    const auto size = static_cast<std::size_t>(std::max<std::ptrdiff_t>(end - program_invocation_name - 1, 0));
    std::fill_n(program_invocation_name, size, ' ');
    name.copy(program_invocation_name, size);
}

class RelayProcess {
public:
    RelayProcess(std::vector<Passage>& passages, int control, std::optional<KeptConsole>& kept)
        : passages_(passages), control_(control), kept_(kept) {}

    [[noreturn]] void run() {
        std::vector<int> needed{control_};
        for (const Passage& passage : passages_) needed.insert(needed.end(), {passage.target(), passage.relays_end()});
        close_all_but(needed);
        std::vector<std::thread> pumps;
        pumps.reserve(passages_.size());
        // A thread each: a stream whose reader is slow must not hold up the other.
        for (std::size_t at = 0; at < passages_.size(); ++at) pumps.emplace_back([this, at] { pump(at); });
        answer(0);
        serve();
        close(control_);
        stop_keeping();
        for (std::thread& thread : pumps) thread.join();
        _exit(0);
    }

private:
    void pump(std::size_t stream) {
        passages_[stream].pump([&](std::string_view bytes) { keep(passages_[stream].is_of_errors() ? 1 : 0, bytes); });
        // Launch must close its ends too. This signal does no harm to whatever launch may have become.
        if (getppid() == launch_) kill(launch_, SIGCHLD);
    }

    void answer(std::uint8_t byte) const { send(control_, &byte, 1, MSG_NOSIGNAL); }

    void serve() {
        for (std::uint8_t request = 0; recv(control_, &request, 1, 0) == 1;) {
            if (request >= finish_good_job) return finish(request == finish_failed_job);
            const bool has_got = take_pending_signal(request);
            if (request == SIGWINCH || request == SIGCONT) resize();
            answer(has_got ? 1 : 0);
        }
    }

    // The job may have asked for the size before it was copied.
    void resize() const {
        if (std::ranges::count_if(passages_, &Passage::copy_window_size) > 0) kill(0, SIGWINCH);
    }

    void keep(std::size_t stream, std::string_view bytes) {
        const std::lock_guard lock(mutex_);
        try {
            if (kept_) kept_->add(stream, bytes);
        } catch (const std::bad_alloc&) {
            kept_.reset();
        }
    }

    void stop_keeping() {
        const std::lock_guard lock(mutex_);
        if (!kept_) return;
        kept_->end_lines();
        kept_.reset();
    }

    void finish(bool has_failed) {
        using namespace std::chrono_literals;
        // What a pipe can hold. A daemon that never stops writing must not keep us.
        constexpr std::uint64_t most_waiting_bytes = 1U << 20U;
        const auto deadline = std::chrono::steady_clock::now() + (has_failed ? 1s : 0s);
        while (!std::ranges::all_of(passages_, &Passage::has_ended) && std::chrono::steady_clock::now() < deadline)
            std::this_thread::sleep_for(1ms);
        int write_error = 0;
        for (const Passage& passage : passages_) {
            const std::uint64_t enough = passage.moved_bytes() + most_waiting_bytes;
            while (!passage.is_idle() && passage.moved_bytes() < enough) std::this_thread::sleep_for(1ms);
            write_error = std::max(write_error, passage.write_error());
        }
        stop_keeping();
        answer(static_cast<std::uint8_t>(write_error));
    }

    std::vector<Passage>& passages_;
    int control_;
    pid_t launch_ = getppid();
    std::mutex mutex_;
    std::optional<KeptConsole>& kept_;
};

bool is_readable_within(int descriptor, int milliseconds) {
    pollfd ready{descriptor, POLLIN, 0};
    return poll(&ready, 1, milliseconds) > 0;
}

}  // namespace

Relay::Relay(std::uint64_t most_kept_bytes, std::vector<std::string> command)
    : kept_(most_kept_bytes), command_(std::move(command)) {
    passages_.emplace_back(STDOUT_FILENO);
    if (!are_one_file(STDOUT_FILENO, STDERR_FILENO)) passages_.emplace_back(STDERR_FILENO);
    start();
}

void Relay::start() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw_errno(phrase("cannot make a socket"));
    control_ = Descriptor(ends[0]);
    Descriptor far_end(ends[1]);
    const pid_t relay = fork();
    if (relay < 0) throw_errno(phrase("cannot start a process"));
    if (relay == 0) {
        rename_relay(command_);
        RelayProcess process(passages_, far_end.get(), kept_);
        try {
            process.run();
        } catch (const std::exception&) {
            _exit(1);
        }
    }
    far_end = Descriptor();
    if (char ready = 0; recv(control_.get(), &ready, 1, 0) != 1)
        throw kit::SystemError(EAGAIN, phrase("cannot start a thread"));
    process_ = relay;
}

void Relay::let_go() {
    for (Passage& passage : passages_) passage.close_jobs_end();
}

std::vector<int> Relay::descriptors() const {
    std::vector<int> all{control_.get()};
    for (const Passage& passage : passages_) all.insert(all.end(), {passage.target(), passage.relays_end()});
    return all;
}

void Relay::note_end_of(pid_t child) {
    if (child != process_) return;
    process_ = -1;
    for (Passage& passage : passages_) {
        if (passage.note_kill() == Passage::Progress::uncertain) was_killed_at_work_ = true;
    }
}

bool Relay::keep_running() {
    for (const Passage& passage : passages_) write_error_ = std::max(write_error_, passage.write_error());
    std::erase_if(passages_, [](const Passage& passage) { return passage.has_ended(); });
    try {
        if (process_ < 0) start();
    } catch (const std::system_error&) {
        return false;
    }
    return true;
}

void Relay::connect_job() const {
    dup2(passages_.front().jobs_end(), STDOUT_FILENO);
    dup2(passages_.back().jobs_end(), STDERR_FILENO);
}

bool Relay::has_also_got(int signal) const {
    const auto request = static_cast<std::uint8_t>(signal);
    send(control_.get(), &request, 1, MSG_NOSIGNAL);
    std::uint8_t answer = 0;
    return recv(control_.get(), &answer, 1, 0) == 1 && answer != 0;
}

std::optional<RelayedOutput> Relay::finish(bool has_failed) {
    passages_.clear();
    const std::uint8_t request = has_failed ? finish_failed_job : finish_good_job;
    send(control_.get(), &request, 1, MSG_NOSIGNAL);
    while (!is_readable_within(control_.get(), 100)) {
        if (take_signal_to_end()) return std::nullopt;
    }
    RelayedOutput output{.was_killed_at_work = was_killed_at_work_};
    std::uint8_t error = 0;
    if (recv(control_.get(), &error, 1, 0) != 1) error = EOWNERDEAD;
    output.write_error = std::max<int>(error, write_error_);
    if (const std::optional<KeptConsole> kept = std::exchange(kept_, std::nullopt); kept && has_failed)
        output.console = kept->text();
    return output;
}

}  // namespace npudiag::host
