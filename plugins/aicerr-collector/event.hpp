// A message, and where it was logged.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "messages.hpp"
#include "npudiag/finding.hpp"
#include "npudiag/kit/log_process.hpp"

namespace aicerr {

// In one file, for one process.
constexpr std::uint32_t most_events_of_a_kind = 20000;

struct Event {
    Message message{};
    npudiag::kit::Place place{};
    std::size_t file_index = 0;
    bool in_plog = false;
    // Of the kinds that a report quotes: the line; for a core, then its extend line.
    std::vector<npudiag::Evidence> evidence{};

    template <class Kind>
    const Kind* as() const {
        return std::get_if<Kind>(&message);
    }
};

// An <exception_print> record of 2020: the device's own account of a task. Its clock can be hours off the host's.
struct DeviceRecord {
    Event task{};
    std::vector<Event> cores{};
};

}  // namespace aicerr
