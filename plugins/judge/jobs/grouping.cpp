#include "jobs/grouping.hpp"

#include <algorithm>
#include <numeric>

#include "npudiag/kit/identity_line.hpp"
#include "npudiag/kit/log_time.hpp"

namespace judge {
namespace {

Group group_of(const Actor& actor, std::size_t number) {
    const Life& life = actor.life;
    const Process& process = life.process;
    const bool was_dumped = std::ranges::count(actor.progress, kit::ProgressSource::stack, &kit::Progress::source) > 0;
    Group group{.actors = {number},
                .span = actor.span,
                .last_start_s = actor.span.begin_s(),
                .modified_s = life.modified_s,
                .machines = {process.machine},
                .world_size = life.world_size,
                .has_fault = actor.has_fault(),
                .waited = actor.waited(),
                .is_troubled = actor.is_troubled(),
                .works = life.works || was_dumped,
                .has_plog = process.name_pid.has_value() || !life.started.empty(),
                .has_pid = process.pid.has_value(),
                .is_finished = life.finished || !life.works,
                .is_system = life.is_system};
    if (process.pid && process.rank) group.holders_of_ranks[*process.rank] = number;
    if (const Id device = process.physical_device ? process.physical_device : process.device)
        group.devices = {process.machine.str() + '\n' + std::to_string(*device)};
    if (process.pid) group.pids = {process.machine.str() + '\n' + std::to_string(*process.pid)};
    if (process.rank && process.physical_device)
        group.rank_shifts = {std::to_string(*process.physical_device - *process.rank)};
    if (!life.host.empty()) group.hosts = {life.host};
    if (life.world_size > 0) group.worlds = {life.world};
    if (kit::is_of_one_run(life.world)) group.worlds_of_one_run = {life.world};
    for (const StoredEvent& event : actor.events) group.signs.merge(event.signs());
    return group;
}

template <class Map>
bool disagree(const Map& a, const Map& b) {
    if (a.size() > b.size()) return disagree(b, a);
    return std::ranges::any_of(a, [&](const auto& entry) {
        const auto other = b.find(entry.first);
        return other != b.end() && other->second != entry.second;
    });
}

}  // namespace

bool have_any_in_common(const std::set<std::string>& a, const std::set<std::string>& b) {
    if (a.size() > b.size()) return have_any_in_common(b, a);
    return std::ranges::any_of(a, [&](const std::string& item) { return b.contains(item); });
}

bool are_distinct(const Group& a, const Group& b) {
    const auto has_no_room = [](const Group& whole, const Group& other) {
        return whole.has_all_ranks() && other.has_plog && (other.world_size > 0 || other.has_fault || other.waited);
    };
    const bool name_other_worlds = !a.worlds_of_one_run.empty() && !b.worlds_of_one_run.empty() &&
                                   !have_any_in_common(a.worlds_of_one_run, b.worlds_of_one_run);
    // Where the world is not logged, ranks are in subgroups of any name.
    return (name_other_worlds && (a.world_size == b.world_size || a.has_all_ranks() || b.has_all_ranks())) ||
           has_no_room(a, b) || has_no_room(b, a) || disagree(a.holders_of_ranks, b.holders_of_ranks) ||
           disagree(a.launches, b.launches);
}

bool is_of_later_day(const Group& a, const Group& b) {
    const auto has_year = [](const Group& group) {
        return group.has_pid && group.span.first && kit::has_year(group.span.first->time);
    };
    return has_year(a) && has_year(b) && a.span.begin_s() > b.span.end_s() + kit::day_s;
}

bool is_stale_beside(const Group& undated, const Group& dated) {
    return !undated.is_dated() && dated.is_dated() && undated.modified_s != 0 &&
           undated.modified_s + kit::day_s < std::min(dated.span.begin_s(), dated.modified_s);
}

bool was_written_after(const Group& undated, const Group& dated) {
    return !undated.is_dated() && dated.is_dated() && dated.span.distance_s(dated.modified_s) < kit::day_s &&
           undated.modified_s > dated.modified_s + kit::day_s;
}

bool worked_after(const Group& undated, const Group& dated) {
    return undated.works && !undated.is_troubled && was_written_after(undated, dated);
}

Grouping::Grouping(const std::vector<Actor>& actors)
    : actors_(actors), parents_(actors.size()), groups_(actors.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
}

Group& Grouping::group_at(std::size_t root) const {
    if (!groups_[root]) groups_[root] = std::make_unique<Group>(group_of(actors_[root], root));
    return *groups_[root];
}

// The smaller group goes into the larger, so the way is short.
std::size_t Grouping::root(std::size_t actor) const {
    while (parents_[actor] != actor) actor = parents_[actor];
    return actor;
}

std::vector<std::size_t> Grouping::roots() const {
    std::vector<std::size_t> all;
    for (std::size_t at = 0; at < parents_.size(); ++at) {
        if (parents_[at] == at) all.push_back(at);
    }
    return all;
}

bool Grouping::is_known_only_by_name(std::size_t actor) const {
    const Group& group = (*this)[actor];
    return !group.is_dated() && !group.works && !group.is_troubled &&
           std::ranges::all_of(group.actors,
                               [&](std::size_t at) { return actors_[at].life.may_work && actors_[at].events.empty(); });
}

void Grouping::join(std::size_t a, std::size_t b) {
    a = root(a);
    b = root(b);
    if (a == b) return;
    const auto size_of = [&](std::size_t at) { return groups_[at] ? groups_[at]->actors.size() : 1; };
    if (size_of(a) < size_of(b)) std::swap(a, b);
    parents_[b] = a;
    Group& into = group_at(a);
    Group from = groups_[b] ? std::exchange(*groups_[b], {}) : group_of(actors_[b], b);
    if (from.span.start && (!into.span.start || from.last_start_s > into.last_start_s))
        into.last_start_s = from.last_start_s;
    into.actors.insert(into.actors.end(), from.actors.begin(), from.actors.end());
    into.span.add(from.span);
    into.modified_s = std::max(into.modified_s, from.modified_s);
    into.holders_of_ranks.merge(from.holders_of_ranks);
    into.launches.merge(from.launches);
    for (const auto names : {&Group::devices, &Group::pids, &Group::rank_shifts, &Group::machines, &Group::hosts,
                             &Group::worlds, &Group::worlds_of_one_run, &Group::signs})
        (into.*names).merge(from.*names);
    into.world_size = std::max(into.world_size, from.world_size);
    for (const auto flag :
         {&Group::has_fault, &Group::waited, &Group::is_troubled, &Group::works, &Group::has_plog, &Group::has_pid})
        into.*flag = into.*flag || from.*flag;
    into.is_finished = into.is_finished && from.is_finished;
    into.is_system = into.is_system && from.is_system;
}

}  // namespace judge
