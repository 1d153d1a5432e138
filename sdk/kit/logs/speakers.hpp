// What reading one file learns of its speakers, and how those of all files become processes.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "npudiag/kit/log_reader.hpp"

namespace npudiag::kit::logs {

struct LogFile {
    std::size_t index = 0;
    std::string_view path{};
    std::string_view head{};
    bool is_text = true;
};

struct Speaker {
    std::string tag{};
    std::optional<std::int64_t> pid{};
    std::optional<std::int64_t> tag_rank{};
    std::optional<std::int64_t> rank{};  // this and the device are from a `(PID:n, Device:d, RankID:r)` line
    std::optional<std::int64_t> device{};
    std::string first_time{};
    std::string last_time{};
    // It printed a line that the reader always looks at. Only such speakers may tell about others, or the answer
    // would depend on the client's literals.
    bool announced = false;
};

struct FileSpeakers {
    std::vector<Speaker> speakers{};
    std::set<std::int64_t> pids{};             // that the file names
    std::optional<std::int64_t> header_pid{};  // of its first line, if that is a plog line
};

// `files`, `machines` and `found` run side by side.
Speakers resolve_speakers(const std::vector<LogFile>& files, const std::vector<std::string>& machines,
                          std::vector<FileSpeakers> found);

}  // namespace npudiag::kit::logs
