// Within one job: what failed, what only followed, and what is to be read first.
#pragma once

#include <optional>
#include <vector>

#include "ranks/first_rank.hpp"

namespace judge {

struct Weighed {
    const StoredEvent* event = nullptr;
    const StoredEvent* cause = nullptr;    // it makes this event a mere note
    const StoredEvent* follows = nullptr;  // the cause, or what it is folded under as an error
    bool follows_first_rank = false;
    bool only_waited = false;  // it is the timeout of a kernel that runs a collective
    bool counts = true;        // else it is a stand-in that is not needed, or its rule lacks a part

    bool is_failure() const { return counts && cause == nullptr && event->role != EventRole::note; }
};

// The job's actors, each with the events that count.
std::vector<Participant> participants_of(const std::vector<const Actor*>& actors);

// All events of the actors, in the order of the report.
std::vector<Weighed> weigh(const std::vector<Participant>& participants, const std::optional<FirstRank>& first_rank);

}  // namespace judge
