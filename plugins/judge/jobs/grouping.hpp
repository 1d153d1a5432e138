// Processes that are being joined into jobs.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "read/actor.hpp"

namespace judge {

// How many earlier groups are tried for each, so that time stays linear on a crowded machine.
constexpr std::size_t most_candidates = 64;

struct Group {
    std::vector<std::size_t> actors{};
    Span span{};
    std::int64_t last_start_s = 0;  // where span.start is known
    std::int64_t modified_s = 0;    // of its newest file; 0 if unknown

    std::map<std::int64_t, std::size_t> holders_of_ranks{};  // only actors with a pid
    std::set<std::string> devices{};                         // each with its machine
    std::set<std::string> pids{};                            // the same
    std::set<std::string> rank_shifts{};  // device less rank, which one launcher gives all its workers alike
    std::set<std::string> machines{};
    std::set<std::string> hosts{};
    std::set<std::string> worlds{};
    std::set<std::string> worlds_of_one_run{};
    std::int64_t world_size = 0;
    std::map<std::string, std::uint64_t> launches{};  // by console: the line at which this one begins
    std::set<std::string> signs{};                    // of its trouble: codes and rules

    bool has_fault = false;
    bool waited = false;
    bool is_troubled = false;
    bool works = false;
    bool has_plog = false;
    bool has_pid = false;
    bool is_finished = false;  // each process that worked said that it ended well
    bool is_system = false;

    bool is_dated() const { return span.first.has_value(); }
    bool has_all_ranks() const { return world_size > 0 && std::ssize(holders_of_ranks) >= world_size; }
    bool wants_peers() const { return !has_all_ranks() && (waited || world_size > 1); }
};

bool have_any_in_common(const std::set<std::string>& a, const std::set<std::string>& b);
// The logs show that they are not one job.
bool are_distinct(const Group& a, const Group& b);

// By CANN's own clock. In what `grep` has gathered, that tells more than the order of the lines.
bool is_of_later_day(const Group& a, const Group& b);

// No line is later than its file, so a log with no times is at least that old.
bool is_stale_beside(const Group& undated, const Group& dated);
// A console with no times was written days after the other's logs. A copy has the time of its copying, so this holds
// only where those logs still have their own.
bool was_written_after(const Group& undated, const Group& dated);
// And it shows work and no trouble.
bool worked_after(const Group& undated, const Group& dated);

// A group is known by the number of any of its actors.
class Grouping {
public:
    explicit Grouping(const std::vector<Actor>& actors);

    const std::vector<Actor>& actors() const { return actors_; }
    std::size_t root(std::size_t actor) const;
    Group& operator[](std::size_t actor) { return group_at(root(actor)); }
    const Group& operator[](std::size_t actor) const { return group_at(root(actor)); }
    // One number for each group, ascending.
    std::vector<std::size_t> roots() const;
    void join(std::size_t a, std::size_t b);
    // A file that is named like a console, and shows neither work nor trouble.
    bool is_known_only_by_name(std::size_t actor) const;

    // Notes that the logs leave open whether the two are one job.
    void doubt(std::size_t a, std::size_t b) { doubts_.emplace_back(a, b); }
    const std::vector<std::pair<std::size_t, std::size_t>>& doubts() const { return doubts_; }

private:
    Group& group_at(std::size_t root) const;

    const std::vector<Actor>& actors_;
    std::vector<std::size_t> parents_;
    // Made on demand, as most are joined to another at once.
    mutable std::vector<std::unique_ptr<Group>> groups_;
    std::vector<std::pair<std::size_t, std::size_t>> doubts_;
};

// The steps, the surest first.
void join_by_communicator(Grouping& grouping);
void join_by_console(Grouping& grouping);
void join_by_start(Grouping& grouping);
void join_by_trouble(Grouping& grouping);
void join_across_machines(Grouping& grouping);
void join_undated(Grouping& grouping);
void join_system_lines(Grouping& grouping);

}  // namespace judge
