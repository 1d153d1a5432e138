#pragma once

#include <stdexcept>

namespace npudiag::host {

enum ExitStatus : int { exit_clean = 0, exit_findings = 1, exit_usage = 2, exit_failed = 3, exit_interrupted = 130 };

// A wrong call, configuration or PATH. Any other exception is a fault of the machine or of ours.
struct WrongCall : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// SIGINT or SIGTERM. No std::exception, so that handlers for bad input let it pass.
struct Interrupted {};

}  // namespace npudiag::host
