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

    bool is_fault() const { return kind <= Kind::either; }
};

struct Member : Observation {
    std::vector<Symptom> faults{};
    std::vector<Symptom> timeouts{};  // a victim's matches
    std::set<std::string> console_files{};
    bool has_logs = true;  // else it is known only from a peer's line

    Id device() const { return physical_device ? physical_device : logical_device ? logical_device : process.device; }
    // Its largest communicator, by the identity lines.
    const Membership* world() const;
    Id world_rank() const;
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
    Member& member_of(const kit::Process& process);

    std::map<std::string, Member> members_;
};

// Whether there is a failure, and two or more processes show that they are one job.
bool is_failed_job(const std::vector<Member>& members);

}  // namespace first_failure
