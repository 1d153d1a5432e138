// The report's first sentence and the exit status, from the ranking alone.
#pragma once

#include <string>
#include <string_view>

#include "store/sqlite.hpp"

namespace npudiag::host {

struct Judgement {
    std::string verdict;
    int exit_status = 0;
};

// `state` is that of the table `run`.
Judgement judge(Database& database, std::string_view state);

}  // namespace npudiag::host
