#include "earlier_runs.hpp"

#include <algorithm>

#include "npudiag/kit/text.hpp"

namespace first_failure {
namespace {

// The ranks of one run start within this of each other, and one may fail before the rest have logged a line.
constexpr std::int64_t start_spread_s = 600;
// A rank that starts this long after the others gave up on it may still be theirs.
constexpr std::int64_t longest_delay_s = 3600;
// Where no start was logged: no rank waits longer for a dead peer.
constexpr std::int64_t longest_wait_s = 24 * 3600;

bool is_before(const std::string& time, const std::string& start) {
    // A console's times may have whole seconds only.
    return !time.empty() && time < start.substr(0, time.size());
}

bool drop_errors_before_start(Member& member) {
    const std::string start = std::max(member.started_at, member.resumed_at);
    const auto is_old = [&](const std::string& file, const std::string& time) {
        return is_before(time, start) && !is_device_log(file);
    };
    const auto is_old_symptom = [&](const Symptom& symptom) { return is_old(symptom.place.file, symptom.place.time); };
    std::size_t dropped = std::erase_if(member.faults, is_old_symptom) + std::erase_if(member.timeouts, is_old_symptom);
    dropped +=
        std::erase_if(member.waits, [&](const Wait& wait) { return is_old(wait.seen.evidence.file, wait.last_time); });
    for (Wait& wait : member.waits) {
        if (is_before(wait.seen.time, start)) wait.seen.time = wait.last_time;
    }
    const auto is_outdated = [&](const auto& entry) { return is_before(entry.second.seen.time, member.started_at); };
    if (!std::ranges::all_of(member.memberships, is_outdated)) std::erase_if(member.memberships, is_outdated);
    return dropped > 0;
}

struct Lifetime {
    Id start_s{};
    Id last_seen_s{};
};

Lifetime lifetime_of(const Member& member) {
    Lifetime life{seconds_of(member.started_at), seconds_of(member.started_at)};
    const auto seen = [&](const std::string& time) { life.last_seen_s = std::max(life.last_seen_s, seconds_of(time)); };
    for (const auto& [name, group] : member.memberships) {
        const Id joined_s = group.is_identity ? seconds_of(group.seen.time) : std::nullopt;
        if (joined_s && (!life.start_s || *joined_s < *life.start_s)) life.start_s = joined_s;
        seen(group.seen.time);
    }
    for (const Wait& wait : member.waits) seen(wait.last_time);
    for (const Symptom& fault : member.faults) seen(fault.place.time);
    for (const Symptom& timeout : member.timeouts) seen(timeout.place.time);
    return life;
}

// An identifier made from a root's address and time belongs to one run; names such as group_name_7 come again.
bool is_of_one_run(const std::string& communicator) {
    return kit::contains(communicator, "%") || kit::contains(communicator, ".");
}

// The last run on one machine in which something went wrong. A healthy one after it outdates nothing.
class LastFailedRun {
public:
    explicit LastFailedRun(const std::vector<const Member*>& members) {
        for (const Member* member : members) {
            if (!member->is_troubled()) continue;
            const Lifetime life = lifetime_of(*member);
            last_trouble_s_ = std::max(last_trouble_s_, life.last_seen_s);
            if (life.start_s > start_s_) {
                start_s_ = life.start_s;
                newest_ = member;
            }
        }
        for (const Member* member : members) {
            const Id start_s = lifetime_of(*member).start_s;
            for (const auto& [name, group] : member->memberships) ++holders_[{name, group.rank}];
            if (!member->physical_device || member->world() == nullptr || start_s > last_trouble_s_) continue;
            Id& taken_s = device_taken_s_[*member->physical_device];
            taken_s = std::max(taken_s, start_s);
        }
    }

    bool outdates(const Member& member) const {
        const Id last_seen_s = lifetime_of(member).last_seen_s;
        if (!last_seen_s) return false;
        const auto taken =
            member.physical_device ? device_taken_s_.find(*member.physical_device) : device_taken_s_.end();
        if (taken != device_taken_s_.end() && taken->second > last_seen_s) return true;
        if (shares_communicator(member, *last_seen_s)) return false;
        if (start_s_) return *last_seen_s + start_spread_s < *start_s_;
        return member.is_troubled() && last_trouble_s_ && *last_seen_s + longest_wait_s < *last_trouble_s_;
    }

private:
    bool shares_communicator(const Member& member, std::int64_t last_seen_s) const {
        if (newest_ == nullptr) return false;
        return std::ranges::any_of(member.memberships, [&](const auto& entry) {
            const auto& [name, group] = entry;
            const auto theirs = newest_->memberships.find(name);
            if (theirs == newest_->memberships.end()) return false;
            // In a second run, another process would hold a rank too.
            const bool is_first_run =
                holders_.at({name, group.rank}) == 1 && holders_.at({name, theirs->second.rank}) == 1;
            return is_of_one_run(name) || (is_first_run && last_seen_s + longest_delay_s >= start_s_);
        });
    }

    Id start_s_;
    Id last_trouble_s_;
    const Member* newest_ = nullptr;
    std::map<std::int64_t, Id> device_taken_s_;
    std::map<std::pair<std::string, std::int64_t>, unsigned> holders_;  // by communicator and rank
};

}  // namespace

std::size_t drop_earlier_runs(std::vector<Member>& members) {
    std::size_t count = 0;
    std::map<std::string, std::vector<const Member*>> by_machine;
    for (Member& member : members) {
        count += drop_errors_before_start(member) ? 1 : 0;
        by_machine[member.process.machine].push_back(&member);
    }
    std::set<const Member*> outdated;
    for (const auto& [machine, neighbours] : by_machine) {
        // Hosts whose logs were put into one folder still have clocks and devices of their own.
        std::map<std::string, std::vector<const Member*>> by_host;
        for (const Member* member : neighbours) by_host[member->host].push_back(member);
        if (by_host.size() - by_host.count("") <= 1) by_host = {{"", neighbours}};
        for (const auto& [host, same_clock] : by_host) {
            const LastFailedRun last(same_clock);
            for (const Member* member : same_clock) {
                if (last.outdates(*member)) outdated.insert(member);
            }
        }
    }
    std::vector<Member> kept;
    for (Member& member : members) {
        if (!outdated.contains(&member)) {
            kept.push_back(std::move(member));
        } else if (member.is_troubled()) {
            ++count;
        }
    }
    members = std::move(kept);
    return count;
}

}  // namespace first_failure
