#include "system/orphans.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <set>
#include <vector>

#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"

namespace npudiag::host {
namespace {

std::set<pid_t> spared_children;

std::vector<pid_t> unspared_children() {
    std::vector<pid_t> children;
    siginfo_t any{};
    if (waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) != 0) return children;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", error)) {
        const auto pid = kit::parse_unsigned(entry.path().filename().native());
        if (!pid || spared_children.contains(static_cast<pid_t>(*pid))) continue;
        const std::string status = kit::read_file(entry.path() / "status", 1024).value_or("");
        if (kit::number_after(status, "\nPPid:\t") == static_cast<std::uint64_t>(getpid())) {
            children.push_back(static_cast<pid_t>(*pid));
        }
    }
    return children;
}

}  // namespace

void adopt_orphans() {
    for (const pid_t child : unspared_children()) spare_child(child);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void spare_child(pid_t child) { spared_children.insert(child); }

void end_orphans() {
    // Each round brings the next generation. The bound is for a process that cannot be killed.
    for (int round = 0; round < 500; ++round) {
        const std::vector<pid_t> orphans = unspared_children();
        if (orphans.empty()) return;
        for (const pid_t orphan : orphans) {
            if (kill(orphan, SIGKILL) != 0) spare_child(orphan);
        }
        usleep(2000);
        for (const pid_t orphan : orphans) waitpid(orphan, nullptr, WNOHANG);
    }
}

}  // namespace npudiag::host
