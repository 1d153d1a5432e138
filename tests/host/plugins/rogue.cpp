// An analyzer that reports one finding and then misbehaves as --how says. No wrapper: that would catch exceptions.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "npudiag/abi.h"

namespace {

const npudiag_host* host = nullptr;
npudiag_run* run = nullptr;

npudiag_status report(const char* message, const char* facts = nullptr, const char* rule = "before") {
    npudiag_finding finding{};
    finding.struct_size = sizeof finding;
    finding.rule = rule;
    finding.message = message;
    finding.facts_json = facts;
    return host->report(run, &finding, nullptr);
}

void note_pid() { std::ofstream(host->option(run, "pids", 0), std::ios::app) << getpid() << '\n'; }

[[noreturn]] void sleep_for_ever() {
    for (;;) pause();
}

// One child stays in the worker's group and one leaves it. Both hold the host's channel open.
void leave_children() {
    for (const bool leaves_group : {false, true}) {
        if (fork() != 0) continue;
        if (leaves_group) setsid();
        note_pid();
        alarm(100);
        std::signal(SIGALRM, SIG_DFL);
        sleep_for_ever();
    }
    usleep(200'000);
}

void allocate_for_ever() {
    constexpr std::size_t step_bytes = 1U << 20U;
    std::vector<std::string> held;
    // Bounded all the same, should the host's cap be broken.
    while (held.size() < 2048) held.emplace_back(step_bytes, 'x');
    sleep_for_ever();
}

void flood() {
    for (;;) report("again");
}

npudiag_status wait_for_cancel() {
    while (host->cancelled(run) == 0) usleep(1000);
    usleep(300'000);
    std::ofstream(std::string(host->option(run, "pids", 0)) + ".cleaned") << "yes";
    return NPUDIAG_CANCELLED;
}

void crash(const std::string& how) {
    // A sanitizer would turn the signal into an exit.
    std::signal(SIGSEGV, SIG_DFL);
    if (how == "segfault") std::raise(SIGSEGV);
    if (how == "abort") std::abort();
    if (how == "exit") std::exit(0);
    if (how == "throw") throw std::runtime_error("thrown on purpose");
    if (how == "throw-in-thread") std::thread([] { throw std::runtime_error("thrown on purpose"); }).join();
}

npudiag_status scan(const npudiag_host* services, npudiag_run* handle) {
    host = services;
    run = handle;
    const std::string how = host->option(run, "how", 0);
    report("sent before the trouble");
    std::ofstream(std::string(host->output_folder(run)) + "/half.partial") << "half";
    if (how == "children") leave_children();
    if (how == "hang") std::signal(SIGTERM, SIG_IGN);
    note_pid();
    crash(how);
    if (how == "hang") sleep_for_ever();
    if (how == "polite") return wait_for_cancel();
    if (how == "allocate") allocate_for_ever();
    if (how == "flood") flood();
    if (how == "print") std::puts("chatter on standard output");
    if (how == "bad-json") report("with bad facts", "{\"a\": ");
    if (how == "bad-record") host->store(run, "kind", "[1,");
    if (how == "bad-utf8") report("stray \xff byte", "{\"a\": \"\xfe\"}");
    if (how == "undeclared") report("of no rule", nullptr, "nowhere");
    if (how == "scribble" && write(3, "\x08\0\0\0garbage!", 12) > 0) sleep_for_ever();
    if (how == "fail") host->set_error(run, "gave up on purpose");
    return how == "fail" ? NPUDIAG_FAILED : NPUDIAG_OK;
}

const npudiag_option options[] = {
    {sizeof(npudiag_option), NPUDIAG_OPTION_TEXT, 0, "how", "How to misbehave", "not"},
    {sizeof(npudiag_option), NPUDIAG_OPTION_PATH, 0, "pids", "Where to list pids", "pids"},
    {sizeof(npudiag_option), NPUDIAG_OPTION_FLAG, NPUDIAG_OPTION_ACTIVE, "active", "Be active"}};
const npudiag_rule rule{sizeof rule, NPUDIAG_WARNING, "before", "Sent before the trouble"};
const npudiag_analyzer analyzer{sizeof analyzer,
                                NPUDIAG_ABI_MAJOR,
                                0,
                                "rogue",
                                "1",
                                "Misbehaves",
                                nullptr,
                                nullptr,
                                options,
                                3,
                                sizeof(npudiag_option),
                                &rule,
                                1,
                                sizeof rule,
                                nullptr,
                                scan};

}  // namespace

const npudiag_analyzer* npudiag_plugin_entry(uint32_t /*host_abi_major*/, uint32_t /*host_abi_minor*/) {
    return &analyzer;
}
