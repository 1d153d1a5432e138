#include "system/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

#include "system/errors.hpp"

namespace npudiag::host {
namespace {

std::atomic<bool> interrupt_seen{false};

void on_interrupts(void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // Under nohup it stays ignored.
    struct sigaction hangup{};
    sigaction(SIGHUP, nullptr, &hangup);
    if (hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
}

}  // namespace

void catch_interrupts() {
    on_interrupts([](int) { interrupt_seen = true; });
}

void exit_on_interrupt() {
    on_interrupts([](int) { _exit(exit_interrupted); });
}

void ignore_write_signals() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() { return interrupt_seen; }

void throw_if_interrupted() {
    if (interrupt_seen) throw Interrupted{};
}

}  // namespace npudiag::host
