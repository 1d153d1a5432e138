// Finds the job of what has no time, and of the lines that the host's kernel wrote.
#include <algorithm>

#include "jobs/grouping.hpp"
#include "machine/match.hpp"
#include "npudiag/kit/log_time.hpp"

namespace judge {
namespace {

// Between a container's zone and its host's.
constexpr std::int64_t zone_s = 14 * kit::hour_s;

// The jobs of each machine, the oldest first, and then those with no time. A console or a dmesg may lie beside the
// machines' folders: then any job may be its own.
class JobsByMachine {
public:
    explicit JobsByMachine(const Grouping& grouping) {
        for (const std::size_t root : grouping.roots()) {
            const Group& group = grouping[root];
            if (!group.is_system && (group.is_troubled || group.works)) all_.push_back(root);
        }
        std::ranges::stable_sort(
            all_, {}, [&](std::size_t at) { return std::pair(!grouping[at].is_dated(), grouping[at].span.end_s()); });
        for (const std::size_t root : all_) {
            for (const std::string& machine : grouping[root].machines) by_machine_[machine].push_back(root);
        }
    }

    const std::vector<std::size_t>& all() const { return all_; }
    const std::vector<std::size_t>& beside(const Group& group) const {
        const auto found = by_machine_.find(*group.machines.begin());
        return found != by_machine_.end() ? found->second : all_;
    }

private:
    std::vector<std::size_t> all_;
    std::map<std::string, std::vector<std::size_t>> by_machine_;
};

// A later launch stands below it in its console.
std::set<std::size_t> superseded_groups(const Grouping& grouping) {
    std::map<std::string_view, std::uint64_t> last_launches;
    for (const std::size_t root : grouping.roots()) {
        for (const auto& [file, line] : grouping[root].launches)
            last_launches[file] = std::max(last_launches[file], line);
    }
    std::set<std::size_t> superseded;
    for (const std::size_t root : grouping.roots()) {
        for (const auto& [file, line] : grouping[root].launches) {
            if (line < last_launches[file]) superseded.insert(root);
        }
    }
    return superseded;
}

std::optional<std::size_t> latest_dated(const Grouping& grouping, const std::vector<std::size_t>& jobs) {
    const auto end = std::ranges::partition_point(jobs, [&](std::size_t at) { return grouping[at].is_dated(); });
    return end != jobs.begin() ? std::optional(*std::prev(end)) : std::nullopt;
}

using ActorsByPid = std::multimap<std::int64_t, std::size_t>;

// The last to have the pid that the kernel names, unless that had long ended.
std::optional<std::size_t> named_process(const Grouping& grouping, const Actor& lines, const ActorsByPid& by_pid) {
    constexpr std::int64_t after_all_s = INT64_MAX / 2;  // so that its distance from any date still fits
    const std::int64_t at_s = lines.span.first ? lines.span.trouble_s() : after_all_s;
    const Actor* latest = nullptr;
    for (const StoredEvent& event : lines.events) {
        const auto [begin, end] = by_pid.equal_range(event.target_pid.value_or(-1));
        for (auto named = begin; named != end; ++named) {
            const Actor& actor = grouping.actors()[named->second];
            if (actor.life.process.machine != lines.life.process.machine) continue;
            if (actor.span.begin_s() > at_s + zone_s) continue;
            if (latest == nullptr || actor.span.begin_s() > latest->span.begin_s()) latest = &actor;
        }
    }
    if (latest == nullptr) return std::nullopt;
    const auto number = static_cast<std::size_t>(latest - grouping.actors().data());
    const Group& job = grouping[number];
    const bool was_over = (job.is_troubled || latest->life.finished) && job.span.distance_s(at_s) > zone_s;
    return was_over && lines.span.first ? std::nullopt : std::optional(number);
}

// A process that is killed logs nothing, and its peers nothing until their time is up.
bool ran_into(const Group& job, std::int64_t at_s) {
    if (!job.is_dated()) return true;
    if (job.span.start && at_s < job.span.begin_s()) return false;
    if (!job.is_troubled) return job.span.distance_s(at_s) <= (job.is_finished ? 0 : kit::day_s);
    const std::int64_t reach_s = job.waited ? 5 * kit::hour_s : 10 * kit::minute_s;
    return at_s >= job.span.trouble_s() - reach_s && at_s <= job.span.end_s() + 10 * kit::minute_s;
}

std::optional<std::size_t> job_of_system_lines(const Grouping& grouping, const Actor& lines,
                                               const std::vector<std::size_t>& jobs, const ActorsByPid& by_pid) {
    if (const auto named = named_process(grouping, lines, by_pid)) return named;
    if (jobs.empty() || std::ranges::none_of(lines.events, may_be_a_worker, &StoredEvent::target_name))
        return std::nullopt;
    if (!lines.span.first) return jobs.back();
    const std::int64_t at_s = lines.span.trouble_s();
    const auto later = std::ranges::partition_point(
        jobs, [&](std::size_t at) { return grouping[at].is_dated() && grouping[at].span.end_s() < at_s; });
    for (auto at = later; at != jobs.end() && at - later < std::int64_t{most_candidates}; ++at) {
        if (ran_into(grouping[*at], at_s)) return *at;
    }
    const bool follows_one = later != jobs.begin() && ran_into(grouping[*std::prev(later)], at_s);
    return follows_one ? std::optional(*std::prev(later)) : std::nullopt;
}

}  // namespace

void join_undated(Grouping& grouping) {
    const std::set<std::size_t> superseded = superseded_groups(grouping);
    const JobsByMachine jobs(grouping);
    std::vector<std::pair<std::size_t, std::optional<std::size_t>>> undated;
    for (const std::size_t root : grouping.roots()) {
        const Group& group = grouping[root];
        if (group.is_dated() || group.is_system || superseded.contains(root) || grouping.is_known_only_by_name(root))
            continue;
        std::optional<std::size_t> latest = latest_dated(grouping, jobs.beside(group));
        undated.emplace_back(root, latest ? latest : latest_dated(grouping, jobs.all()));
    }
    std::optional<std::size_t> unplaced;
    for (const auto& [group, latest] : undated) {
        const auto may_be_of = [&, at = group](const Group& job) {
            const Group& loose = grouping[at];
            const bool only_follows = !loose.has_fault && (!loose.waited || job.wants_peers() || job.world_size > 1);
            return !are_distinct(job, loose) &&
                   (!job.is_troubled || only_follows || job.waited || have_any_in_common(job.signs, loose.signs));
        };
        if (latest &&
            (is_stale_beside(grouping[group], grouping[*latest]) || worked_after(grouping[group], grouping[*latest])))
            continue;
        if (latest && may_be_of(grouping[*latest])) {
            grouping.join(*latest, group);
            continue;
        }
        if (latest) grouping.doubt(*latest, group);
        if (unplaced && !are_distinct(grouping[*unplaced], grouping[group])) grouping.join(*unplaced, group);
        unplaced = group;
    }
}

void join_system_lines(Grouping& grouping) {
    const JobsByMachine jobs(grouping);
    const std::vector<Actor>& actors = grouping.actors();
    ActorsByPid by_pid;
    for (std::size_t at = 0; at < actors.size(); ++at) {
        if (const Id pid = actors[at].life.process.pid) by_pid.emplace(*pid, at);
    }
    std::vector<std::pair<std::size_t, std::size_t>> joins;
    for (std::size_t at = 0; at < actors.size(); ++at) {
        if (!actors[at].life.is_system || actors[at].events.empty()) continue;
        if (const auto job = job_of_system_lines(grouping, actors[at], jobs.beside(grouping[at]), by_pid))
            joins.emplace_back(*job, at);
    }
    for (const auto& [job, lines] : joins) grouping.join(job, lines);
}

}  // namespace judge
