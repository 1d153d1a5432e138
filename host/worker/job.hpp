// One callback of one plugin: what a worker is told to do.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "input/file_table.hpp"

namespace npudiag::host {

enum class Phase : std::uint8_t { describe, validate, scan, conclude, explain };

// Checked values by option name.
using OptionValues = std::map<std::string, std::vector<std::string>>;

struct Job {
    Phase phase = Phase::describe;
    std::string plugin_path;
    OptionValues given;
    bool is_active = false;
    std::uint32_t threads = 1;
    InputLimits input_limits;
    std::uint64_t most_findings = 0;  // of each severity
    std::uint64_t most_result_bytes = UINT64_MAX;
    std::uint64_t first_finding_id = 0;
    std::string output_folder;
    std::string store_path;
    std::string explain_id;
    std::string wanted_job = "all";
    std::set<std::string, std::less<>> analyzers{};  // of the run
    std::vector<std::string> further_plugins{};      // to describe after it
    bool starts_cancelled = false;                   // for a trial; a signal could come after the quickest scan
};

// How long a cancelled worker gets before it is killed. Active work has the user's files to restore.
constexpr unsigned grace_s(const Job& job) { return job.is_active ? 60 : 2; }

}  // namespace npudiag::host
