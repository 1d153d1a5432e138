// The analyzer's options.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "npudiag/plugin.hpp"

namespace npudiag::bisector {

enum class Mode : std::uint8_t { read_traces, restore, map_line, search };

struct Options {
    Mode mode = Mode::read_traces;
    std::string test_cmd{};
    std::string run_path{};
    std::string pypto_path{};
    std::string device_log_path{};
    std::string cce_file{};
    std::int64_t cce_line = 0;
    std::string error_pattern{};
    double test_timeout_s = 0;
    unsigned confirm = 0;
    bool skip_machine_check = false;
    bool skip_rebuild = false;
    bool use_pypto_test_framework = false;
};

std::vector<Option> declared_options();

// Throws UsageError.
Options read_options(const Run& run);
// The text of --cce-file. Throws UsageError, also if --cce-line is outside it.
std::string read_cce_file(const Options& options);

// The value of an environment variable that names a path, as the test would see it; empty if it is not set.
std::string path_from_environment(const Options& options, const char* variable);

}  // namespace npudiag::bisector
