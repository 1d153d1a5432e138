// Which rank of a job failed first.
#pragma once

#include <optional>
#include <vector>

#include "ranks/members.hpp"

namespace judge {

struct FirstRank {
    // For first-failure, which words it.
    Json record{};

    bool is_named = false;
    Events faults{};    // of the one that is named
    Events timeouts{};  // of all that waited for it
    // For the verdict; each may be empty.
    Text who_sentence{};
    Text victims_sentence{};
};

// Nothing unless several processes failed together, or the job hangs. Adds to `remarks` what is of no use.
std::optional<FirstRank> find_first_rank(const std::vector<Participant>& participants,
                                         const std::vector<Snapshots>& snapshots, std::vector<Text>& remarks);

}  // namespace judge
