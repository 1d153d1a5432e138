#include "worker/worker_process.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "npudiag/kit/files.hpp"
#include "npudiag/say.hpp"
#include "system/resident_memory.hpp"
#include "worker/worker_main.hpp"

namespace npudiag::host {
namespace {

std::string signal_name(int signal) {
    switch (signal) {
        case SIGSEGV: return phrase("SIGSEGV (segmentation fault)");
        case SIGABRT: return phrase("SIGABRT (abort)");
        case SIGBUS: return phrase("SIGBUS (bus error)");
        case SIGFPE: return phrase("SIGFPE (arithmetic error)");
        case SIGILL: return phrase("SIGILL (illegal instruction)");
        case SIGKILL: return phrase("SIGKILL, which the kernel sends when memory runs out");
        default: return say("signal {signal} ({name})", {{"signal", signal}, {"name", strsignal(signal)}});
    }
}

}  // namespace

WorkerProcess::WorkerProcess(const Job& job, const InputIndex& index, int hits) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw_errno(phrase("cannot start a worker"));
    socket_ = Descriptor(ends[0]);
    const Descriptor far_end(ends[1]);
    // Or the worker would write it again.
    std::fflush(nullptr);
    const pid_t host = getpid();
    // Listed before the fork: for a new process, /proc takes several times as long.
    std::error_code unlisted;
    std::vector<int> open_in_host = open_descriptors(unlisted);
    if (unlisted) throw kit::SystemError(unlisted.value(), phrase("cannot start a worker"));

    // Signals wait until the worker has its handlers.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_ = fork();
    if (pid_ == 0) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGHUP);
        if (getppid() != host) _exit(1);
        worker_main(job, index, far_end.get(), hits, std::move(open_in_host));
    }
    const int fork_error = errno;
    sigprocmask(SIG_SETMASK, &before, nullptr);
    if (pid_ < 0) throw kit::SystemError(fork_error, phrase("cannot start a worker"));
    setpgid(pid_, pid_);
}

WorkerProcess::~WorkerProcess() {
    kill_group();
    while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

void WorkerProcess::release() const { shutdown(socket_.get(), SHUT_WR); }

void WorkerProcess::ask_to_stop() const {
    kill(pid_, SIGTERM);
    release();
}

void WorkerProcess::kill_group() const {
    kill(-pid_, SIGKILL);
    kill(pid_, SIGKILL);
}

std::optional<std::string> WorkerProcess::how_it_ended() const {
    siginfo_t ended{};
    // Not yet reaped, so that its group's id cannot pass to another process before kill_group.
    if (waitid(P_PID, static_cast<id_t>(pid_), &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid == 0) {
        return std::nullopt;
    }
    if (ended.si_code == CLD_EXITED)
        return say("exited with status {status} before it had finished", {{"status", ended.si_status}});
    return say("died of {signal}", {{"signal", Text(signal_name(ended.si_status))}});
}

std::uint64_t WorkerProcess::private_memory_bytes() const { return ResidentMemory(pid_).now().private_bytes; }

}  // namespace npudiag::host
