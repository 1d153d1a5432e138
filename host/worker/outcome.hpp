#pragma once

#include <cstdint>
#include <string>

namespace npudiag::host {

enum class Status : std::uint8_t { ok, skipped, failed, crashed, timeout, wrong_call };

struct Outcome {
    Status status = Status::ok;
    std::string reason;
    std::uint64_t files_read = 0;
    std::uint64_t bytes_read = 0;

    bool went_wrong() const { return status != Status::ok && status != Status::skipped; }
};

// As the report spells it.
inline const char* status_name(Status status) {
    switch (status) {
        case Status::ok: return "ok";
        case Status::skipped: return "skipped";
        case Status::crashed: return "crashed";
        case Status::timeout: return "timeout";
        default: return "failed";
    }
}

}  // namespace npudiag::host
