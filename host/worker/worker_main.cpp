#include "worker/worker_main.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <utility>

#include "language/language.hpp"
#include "language/text_origins.hpp"
#include "npudiag/say.hpp"
#include "worker/session.hpp"

namespace npudiag::host {
namespace {

constexpr int worker_socket = 3;
constexpr int worker_hits = 4;

std::atomic<bool> worker_cancelled{false};
std::atomic<unsigned> grace_without_host_s{0};
Channel* worker_channel = nullptr;

void kill_own_group(int /*signal*/) { kill(0, SIGKILL); }

// SIGHUP comes from the kernel when the host dies. Then nobody else will end this worker.
void on_host_death(int signal) {
    if (grace_without_host_s == 0) kill_own_group(signal);
    worker_cancelled = true;
    alarm(grace_without_host_s);
}

void handle(int signal, void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
}

void set_up_signals() {
    handle(SIGTERM, [](int) { worker_cancelled = true; });
    handle(SIGINT, [](int) { worker_cancelled = true; });
    handle(SIGHUP, on_host_death);
    handle(SIGALRM, kill_own_group);
    // Its group is not the terminal's, which would stop it for writing there.
    handle(SIGTTOU, SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
}

// As after an exec, the worker keeps none of the host's own files.
void set_up_descriptors(int socket, int hits, std::vector<int> of_host) {
    // Out of the way first: either may have the number that the other is to get.
    socket = fcntl(socket, F_DUPFD_CLOEXEC, worker_hits + 1);
    hits = fcntl(hits, F_DUPFD_CLOEXEC, worker_hits + 1);
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    of_host.insert(of_host.end(), {socket, hits, nothing});
    dup2(nothing, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dup3(socket, worker_socket, O_CLOEXEC);
    if (dup3(hits, worker_hits, O_CLOEXEC) < 0) close(worker_hits);
    for (const int other : of_host) {
        const bool is_ours = other == worker_socket || (other == worker_hits && hits >= 0);
        if (!is_ours && fcntl(other, F_GETFD) == FD_CLOEXEC) close(other);
    }
}

int wait_for_hits() {
    char none = 0;
    while (recv(worker_socket, &none, 1, 0) < 0 && errno == EINTR) {
    }
    return worker_hits;
}

void send_frame(std::string_view frame) {
    while (!frame.empty()) {
        const ssize_t sent = send(worker_socket, frame.data(), frame.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return;
        if (sent > 0) frame.remove_prefix(static_cast<std::size_t>(sent));
    }
}

[[noreturn]] void leave() {
    // No exit handlers: a plugin's threads may still be running.
    std::fflush(nullptr);
    if (grace_without_host_s > 0 && alarm(0) > 0) kill_own_group(0);
    _exit(0);
}

// An exception that left the plugin, on any thread.
[[noreturn]] void on_terminate() {
    if (!std::current_exception()) std::abort();
    std::string reason;
    try {
        throw;
    } catch (const std::exception& error) {
        reason = say("let an uncaught exception escape: {cause}", {{"cause", Text(error.what())}});
    } catch (...) {
        reason = say("let an uncaught exception escape, of an unknown type");
    }
    worker_channel->send(EndMessage{NPUDIAG_FAILED, reason});
    leave();
}

}  // namespace

void worker_main(const Job& job, const InputIndex& index, int socket, int hits,
                 std::vector<int> open_in_host) noexcept {
    if (job.is_active) grace_without_host_s = grace_s(job);
    worker_cancelled = job.starts_cancelled;
    set_up_signals();

    Channel channel(send_frame, [] { return worker_cancelled.load(); }, hits >= 0 ? wait_for_hits : nullptr);
    worker_channel = &channel;
    add_plugin_to_translate(job.plugin_path);
    listen_to_own_texts([&](const std::string& english, const TextOrigin& origin) {
        channel.send(TextMessage{english, origin.pattern, origin.arguments});
    });
    std::set_terminate(on_terminate);
    try {
        set_up_descriptors(socket, hits, std::move(open_in_host));
        // A plugin's own output should outlive its crash.
        static std::array<char, BUFSIZ> output;
        std::setvbuf(stdout, output.data(), _IOLBF, output.size());
        execute_job(job, index, channel);
    } catch (...) {
        on_terminate();
    }
    leave();
}

}  // namespace npudiag::host
