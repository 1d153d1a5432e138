// Members and ranks in words.
#pragma once

#include <string>
#include <vector>

#include "cluster.hpp"

namespace first_failure {

// "rank 9", or the best that is known of it.
std::string short_name(const Member& member);
// "rank 9 (device 1 of 192.0.2.143, worker-1)"
std::string full_name(const Member& member);
// "0-5, 7"; a long list is cut, and says so.
std::string rank_list(std::vector<std::int64_t> ranks);
// "rank 2 -> rank 10 -> ... -> rank 9"
std::string chain_text(const std::vector<const Member*>& chain);

}  // namespace first_failure
