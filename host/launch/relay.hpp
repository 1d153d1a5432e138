// A process of its own passes the job's output on, and keeps a copy. It ends with the last writer, not with the job,
// so that a daemon which the job leaves behind can go on writing. Launch holds the same ends open, so if the relay is
// killed, the job's writes only wait in the pipe for the next one.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "launch/kept_console.hpp"
#include "launch/passage.hpp"

namespace npudiag::host {

struct RelayedOutput {
    std::string console;
    int write_error = 0;  // EOWNERDEAD if the relay was killed after the job had ended
    bool was_killed_at_work = false;
};

class Relay {
public:
    // Call it with all signals blocked. Throws std::system_error.
    Relay(std::uint64_t most_kept_bytes, std::vector<std::string> command);

    // In the job's process, before exec.
    void connect_job() const;
    // In ours, once the job has its ends.
    void let_go();
    std::vector<int> descriptors() const;

    // For each child that has ended.
    void note_end_of(pid_t child);
    // After SIGCHLD: closes the ends that the relay has closed, and starts another if it has died. False if that
    // failed, and is to be tried again.
    bool keep_running();

    // Whether the relay got this signal too. It is in the job's process group and control group, so then the job did.
    bool has_also_got(int signal) const;
    // Waits until all that the job wrote has been passed on; for a failed one, also a little for its children's last
    // words. A signal to end cuts the wait short, and then gives nothing.
    std::optional<RelayedOutput> finish(bool has_failed);

private:
    void start();

    std::optional<KeptConsole> kept_;
    std::vector<std::string> command_;
    // One, if standard output and standard error are the same file: only so is their order kept.
    std::vector<Passage> passages_;
    Descriptor control_;
    pid_t process_ = -1;
    bool was_killed_at_work_ = false;
    // Of the passages that have ended.
    int write_error_ = 0;
};

}  // namespace npudiag::host
