#include "cluster.hpp"

#include <algorithm>

#include "npudiag/kit/log_line.hpp"
#include "npudiag/kit/text.hpp"

namespace first_failure {
namespace {

template <class Value>
void fill(Value& into, Value from) {
    if (into == Value{}) into = std::move(from);
}

// The launcher or the kernel prints these of another process.
Id pid_named_in(const Symptom& symptom) {
    for (const char* marker : {"received by PID", "Killed process"}) {
        const auto pid = kit::number_after(symptom.evidence.text, marker);
        if (pid && *pid < INT32_MAX) return static_cast<std::int64_t>(*pid);
    }
    return std::nullopt;
}

// A collective that the AI CPU runs fails as an AI CPU kernel when its peer stays away.
void take_aicpu_timeouts_as_waits(Member& member) {
    if (std::ranges::count(member.waits, WaitKind::device_collective, &Wait::kind) == 0) return;
    std::erase_if(member.faults, [](const Symptom& fault) { return fault.rule == "aicpu-exception"; });
}

// A console has the core lines and 507014, but not the line with the return code that joins the two.
void mark_timed_out_kernels(Member& member) {
    if (std::ranges::none_of(member.faults, &Symptom::is_timeout)) return;
    for (Symptom& fault : member.faults) fault.is_timeout = fault.is_timeout || fault.may_be_timeout;
}

}  // namespace

bool is_device_log(std::string_view file) { return kit::base_name(file).starts_with("device-"); }

Id Member::device_in_host() const {
    return !physical_device && in_host_addresses.size() == 1 ? in_host_addresses.begin()->second : device();
}

const Membership* Member::world() const {
    const Membership* largest = nullptr;
    for (const auto& [name, group] : memberships) {
        if (group.is_identity && (largest == nullptr || group.size > largest->size)) largest = &group;
    }
    return largest;
}

Id Member::world_rank() const {
    const Membership* largest = world();
    // A RankID past its size shows that the largest communicator logged is not the world.
    if (largest != nullptr && process.rank.value_or(0) < largest->size) return largest->rank;
    return process.rank;
}

Sighting Member::first_wait() const {
    Sighting first;
    const auto consider = [&](const npudiag::Evidence& evidence, const std::string& time) {
        if (first.evidence.file.empty() || (!time.empty() && time < first.time)) first = {evidence, time};
    };
    // A device log's clock can be hours off the host's, so its lines count only when there are no others.
    for (const Symptom& timeout : timeouts) consider(timeout.evidence, timeout.place.time);
    for (const Wait& wait : waits) {
        if (wait.kind != WaitKind::device_collective || first.evidence.file.empty())
            consider(wait.seen.evidence, wait.seen.time);
    }
    return first;
}

Member& ClusterBuilder::member_of(const kit::Process& process, bool is_on_host) {
    const auto [entry, is_new] = members_.try_emplace(process.family_key());
    kit::Process& known = entry->second.process;
    if (is_new) known = process;
    // Of the pids in one process's files, that of their names counts, else the first on the host.
    const bool is_first_on_host = is_on_host && with_host_pid_.insert(entry->first).second;
    if (process.pid && (is_first_on_host || process.pid == process.name_pid)) known.pid = process.pid;
    if (!with_host_pid_.contains(entry->first) && process.name_pid) known.pid = process.name_pid;
    fill(known.rank, process.rank);
    fill(known.device, process.device);
    fill(known.tag, process.tag);
    return entry->second;
}

void ClusterBuilder::add(Observation observation) {
    const auto is_hosts = [](const Wait& wait) { return wait.kind != WaitKind::device_collective; };
    const bool is_on_host = !observation.memberships.empty() || std::ranges::any_of(observation.waits, is_hosts);
    Member& member = member_of(observation.process, is_on_host);
    // Files come in the order of their names, so of a pid that was used again the later run's values stay.
    if (!observation.host.empty()) member.host = observation.host;
    if (!observation.device_address.empty()) member.device_address = observation.device_address;
    if (observation.physical_device) member.physical_device = observation.physical_device;
    if (observation.logical_device && (!member.logical_device || !observation.memberships.empty())) {
        member.logical_device = observation.logical_device;
    }
    if (observation.connect_timeout_s) member.connect_timeout_s = observation.connect_timeout_s;
    if (observation.exec_timeout_s) member.exec_timeout_s = observation.exec_timeout_s;
    member.started_at = std::max(member.started_at, observation.started_at);
    member.resumed_at = std::max(member.resumed_at, observation.resumed_at);
    for (auto& [name, group] : observation.memberships) {
        if (group.is_identity || !member.memberships.contains(name)) member.memberships[name] = std::move(group);
    }
    member.in_host_addresses.merge(observation.in_host_addresses);
    member.reached_root.merge(observation.reached_root);
    std::ranges::move(observation.waits, std::back_inserter(member.waits));
}

void ClusterBuilder::add(kit::Process process, Symptom symptom) {
    if (const Id pid = symptom.is_fault() ? pid_named_in(symptom) : std::nullopt) process = {process.machine, pid};
    Member& member = member_of(process, !is_device_log(symptom.place.file));
    if (!kit::pid_in_file_name(symptom.place.file) && !kit::parse_plog_header(symptom.evidence.text)) {
        // Of an AI Core error the line is not at hand, but a console gives its process a tag or a rank.
        const bool is_console = symptom.kind != Symptom::Kind::aicore || !process.tag.empty() || process.rank;
        if (is_console) member.console_files.insert(symptom.place.file);
    }
    if (symptom.is_fault()) {
        member.faults.push_back(std::move(symptom));
    } else if (symptom.kind == Symptom::Kind::victim) {
        member.timeouts.push_back(std::move(symptom));
    }
}

std::vector<Member> ClusterBuilder::finish() {
    std::vector<Member> members;
    members.reserve(members_.size());
    for (auto& [key, member] : members_) {
        take_aicpu_timeouts_as_waits(member);
        mark_timed_out_kernels(member);
        members.push_back(std::move(member));
    }
    members_.clear();
    with_host_pid_.clear();
    std::ranges::stable_sort(members, {}, [](const Member& member) { return member.world_rank().value_or(INT64_MAX); });
    return members;
}

bool is_failed_job(const std::vector<Member>& members) {
    if (std::ranges::none_of(members, &Member::is_troubled)) return false;
    std::set<std::string> consoles;
    std::size_t involved = 0;
    bool has_peers = false;
    for (const Member& member : members) {
        for (const std::string& file : member.console_files) {
            if (!consoles.insert(file).second) return true;
        }
        const Membership* world = member.world();
        const bool shows_peers = member.waited() || (world != nullptr && world->size > 1);
        has_peers = has_peers || shows_peers;
        involved += shows_peers || !member.faults.empty() ? 1 : 0;
    }
    return has_peers && involved >= 2;
}

}  // namespace first_failure
