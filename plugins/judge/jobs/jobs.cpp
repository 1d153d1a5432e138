#include "jobs/jobs.hpp"

#include <algorithm>
#include <ranges>

#include "jobs/files.hpp"
#include "jobs/snapshots.hpp"
#include "npudiag/kit/log_time.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/run.hpp"

namespace judge {
namespace {

using npudiag::say;

// A helper or a tool that merely loaded CANN is no job.
bool is_job(const Group& group, const std::vector<Actor>& actors) {
    return group.is_troubled || group.works ||
           std::ranges::any_of(group.actors, [&](std::size_t at) { return !actors[at].events.empty(); });
}

Job job_of(Group group, const std::vector<Actor>& actors) {
    Job job{std::move(group)};
    std::ranges::sort(job.actors);
    job.has_failed = job.waited;
    for (const std::size_t at : job.actors) {
        const auto fails = [](const StoredEvent& event) { return event.role != EventRole::note; };
        job.has_failed = job.has_failed || std::ranges::any_of(actors[at].events, fails);
    }
    // Warnings of a process that did no work, such as an import's, do not make it the latest job.
    job.is_superseded = !job.is_troubled && !job.works;
    return job;
}

void mark_consoles(std::vector<Job>& jobs, const std::vector<Actor>& actors) {
    std::map<std::string_view, std::map<std::uint64_t, Job*>> consoles;
    std::set<std::string_view> named;
    for (Job& job : jobs) {
        for (const std::size_t at : job.actors) {
            if (actors[at].life.is_system) continue;
            for (const kit::ConsoleEntry& entry : actors[at].life.consoles) {
                consoles[entry.file][entry.line] = &job;
                if (entry.is_named) named.insert(entry.file);
            }
        }
    }
    for (const auto& [file, launches] : consoles) {
        Job* last = launches.rbegin()->second;
        for (const auto& [line, job] : launches) {
            if (is_of_later_day(*job, *last)) last = job;
        }
        last->ends_a_console = true;
        last->ends_a_named_console = last->ends_a_named_console || named.contains(file);
        for (const auto& [line, job] : launches) {
            // Jobs that share a console side by side end in any order.
            const bool runs_on = job->span.start && last->span.start && job->span.end_s() >= last->span.begin_s();
            job->is_superseded = job->is_superseded || (job != last && !runs_on);
        }
    }
}

void mark_stale(std::vector<Job>& jobs) {
    const auto latest = std::ranges::max_element(
        jobs, {}, [](const Job& job) { return job.is_system || job.is_superseded ? 0 : job.span.begin_s(); });
    for (Job& job : jobs)
        job.is_superseded = job.is_superseded || (!latest->is_system && is_stale_beside(job, *latest));
}

// A checker's report is also a console. Once it is known to be an old job's, its errors no longer choose the job.
void pass_over_old_reports(std::vector<Job>& jobs) {
    std::set<std::string_view> reports;
    for (const Job& job : jobs) {
        if (!job.actors.empty()) continue;
        for (const DatedFile* file : job.files) reports.insert(file->path);
    }
    const auto is_report = [&](const auto& launch) { return reports.contains(launch.first); };
    for (Job& job : jobs) {
        if (job.is_superseded && std::ranges::any_of(job.launches, is_report)) job.ends_a_console = false;
    }
}

// By when they were last seen. With no time, by line: those that a console shows to be over first, the others last.
void sort_jobs(std::vector<Job>& jobs) {
    std::ranges::stable_sort(jobs, {}, [](const Job& job) {
        const int era = job.is_dated() ? 1 : job.is_superseded ? 0 : 2;
        return std::tuple(era, job.span.end_s(), job.launches.empty() ? 0 : job.launches.begin()->second);
    });
}

std::vector<Job*> wanted_jobs(std::vector<Job>& jobs, const Wish& wish) {
    const std::string_view wanted = wish.job;
    if (wanted == "latest") return choose_latest(jobs, wish.was_only_found);
    std::vector<Job*> chosen;
    for (Job& job : jobs) {
        if (wanted == "all" || kit::parse_integer(wanted) == job.id) chosen.push_back(&job);
    }
    if (chosen.empty() && wanted != "all") {
        throw npudiag::UsageError(npudiag::say_counted(jobs.size(), "--job {wanted}: the input holds {count} job.",
                                                       "--job {wanted}: the input holds {count} jobs.",
                                                       {{"wanted", wanted}}));
    }
    return chosen;
}

std::string place_of_trouble(const Actor& actor) {
    const auto event = std::ranges::find_if(actor.events, &StoredEvent::tells_of_trouble);
    if (event != actor.events.end()) return event->place.file;
    return actor.life.consoles.empty() ? actor.life.process.describe() : actor.life.consoles[0].file;
}

// Only a doubt that bears on the report is worth a word, and only once.
void remark_on_doubts(const Grouping& grouping, Jobs& jobs) {
    std::set<std::size_t> reported;
    for (const Job* job : jobs.in_order) {
        if (job->is_selected && job->has_failed && !job->actors.empty()) reported.insert(grouping.root(job->actors[0]));
    }
    const auto doubt = std::ranges::find_if(grouping.doubts(), [&](const auto& pair) {
        return reported.contains(grouping.root(pair.first)) && reported.contains(grouping.root(pair.second));
    });
    if (doubt == grouping.doubts().end()) return;
    const bool are_joined = grouping.root(doubt->first) == grouping.root(doubt->second);
    jobs.remarks.push_back(say(are_joined
                                   ? "The errors in {file} came hours after the others, and no line shows when their "
                                     "process started. They are taken as the same job's, but may be a later one's."
                                   : "The errors in {file} have no time, so it cannot be told whether they are of the "
                                     "same job as the others. Both are reported, and neither as the other's cause.",
                               {{"file", place_of_trouble(grouping.actors()[doubt->second])}}));
}

// It may be a later job's, or the failed one's that was saved later. To guess the first would hide a failure.
void remark_on_later_console(const std::vector<Group>& quiet_consoles, const std::vector<Actor>& actors, Jobs& jobs) {
    const auto is_later = [&](const Group& console) {
        return std::ranges::all_of(jobs.in_order, [&](const Job* job) {
            return !job->is_selected || (job->has_failed && was_written_after(console, *job));
        });
    };
    const auto later = std::ranges::find_if(quiet_consoles, is_later);
    if (jobs.in_order.empty() || later == quiet_consoles.end()) return;
    jobs.remarks.push_back(
        say("{file} was saved days after this failure, and shows no time, work or error. If it is "
            "a later job's, the failure is not of that job.",
            {{"file", place_of_trouble(actors[later->actors[0]])}}));
}

}  // namespace

Jobs find_jobs(const std::vector<Actor>& actors, const std::vector<DatedFile>& files,
               const std::vector<kit::Progress>& snapshots, const Wish& wish) {
    Grouping grouping(actors);
    for (const auto step : {join_by_communicator, join_by_console, join_by_start, join_by_trouble, join_across_machines,
                            join_undated, join_system_lines})
        step(grouping);

    Jobs jobs;
    std::vector<Group> quiet_consoles;
    for (const std::size_t root : grouping.roots()) {
        if (grouping.is_known_only_by_name(root)) quiet_consoles.push_back(grouping[root]);
        if (is_job(grouping[root], actors)) jobs.all.push_back(job_of(std::move(grouping[root]), actors));
    }
    mark_consoles(jobs.all, actors);
    mark_stale(jobs.all);
    if (const Text doubt = add_files(jobs.all, actors, files); !doubt.empty()) jobs.remarks.push_back(doubt);
    pass_over_old_reports(jobs.all);
    add_snapshots(jobs.all, actors, snapshots);
    sort_jobs(jobs.all);
    for (std::size_t at = 0; at < jobs.all.size(); ++at) jobs.all[at].id = static_cast<std::int64_t>(at) + 1;

    for (Job* job : wanted_jobs(jobs.all, wish)) {
        job->is_selected = true;
        jobs.in_order.push_back(job);
    }
    for (Job& job : jobs.all | std::views::reverse) {
        if (!job.is_selected) jobs.in_order.push_back(&job);
    }
    remark_on_doubts(grouping, jobs);
    remark_on_later_console(quiet_consoles, actors, jobs);
    remark_on_snapshots(jobs);
    // These serve only to find the jobs, and have an entry for each rank.
    for (Job& job : jobs.all) {
        job.holders_of_ranks.clear();
        job.devices.clear();
        job.pids.clear();
    }
    return jobs;
}

}  // namespace judge
