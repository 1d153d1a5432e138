// The processes of all machines, each with what every analyzer has stored of it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "observation.hpp"

namespace first_failure {

// What known-issues or aicerr-collector found in a process.
struct Symptom {
    enum class Kind : std::uint8_t { root, aicore, either, victim, echo };

    Kind kind = Kind::echo;
    std::string rule{};
    bool is_hardware = false;
    bool is_timeout = false;  // of a kernel
    kit::Place place{};
    npudiag::Evidence evidence{};
    std::string description{};
    npudiag::FindingId finding = 0;
    bool may_be_timeout = false;  // a kernel stopped, and its own lines do not say why

    bool is_fault() const { return kind <= Kind::either; }
};

struct Member : Observation {
    std::vector<Symptom> faults{};
    std::vector<Symptom> timeouts{};  // a victim's matches
    std::set<std::string> console_files{};
    bool has_logs = true;  // else it is known only from a peer's line

    Id device() const { return physical_device ? physical_device : logical_device ? logical_device : process.device; }
    // Also by the device on which it listens, which is physical.
    Id device_in_host() const;
    // Its largest communicator, by the identity lines.
    const Membership* world() const;
    Id world_rank() const;
    // Hosts whose logs were put into one folder still have clocks of their own.
    using Clock = std::pair<std::string_view, std::string_view>;
    Clock clock() const { return {process.machine, host}; }
    bool waited() const { return !waits.empty() || !timeouts.empty(); }
    bool is_troubled() const { return waited() || !faults.empty(); }
    // The first report of a timeout; its time may be empty.
    Sighting first_wait() const;
};

class ClusterBuilder {
public:
    void add(Observation observation);
    void add(kit::Process process, Symptom symptom);
    // In an order that does not depend on how the input was split into runs.
    std::vector<Member> finish();

private:
    // A line that is not known to be the host's may carry a pid of the device's own system.
    Member& member_of(const kit::Process& process, bool is_on_host);

    std::map<std::string, Member> members_;
    std::set<std::string> with_host_pid_;
};

// Its clock can be hours off the host's.
bool is_device_log(std::string_view file);

// Whether there is a failure, and two or more processes show that they are one job.
bool is_failed_job(const std::vector<Member>& members);

}  // namespace first_failure
