// From logs to incidents, across files, processes and machines.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "incident.hpp"
#include "npudiag/kit/log_reader.hpp"

namespace aicerr {

struct Reading {
    std::vector<Incident> incidents{};    // by time, earliest first
    std::vector<std::string> left_out{};  // a sentence for each log that had more lines than are kept
    std::size_t files_read = 0;
};

// kit::read_logs, on the run's input or on text in memory.
using ReadLogs = std::function<npudiag::kit::Speakers(const npudiag::kit::LogQuery&, const npudiag::kit::OnMessage&)>;

Reading read_incidents(const ReadLogs& read_logs);

// The order in which incidents are numbered, by their first core or task line. Those with no time come last.
bool comes_before(const npudiag::kit::Place& a, const npudiag::kit::Place& b);

}  // namespace aicerr
