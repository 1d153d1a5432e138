// Tells one start of a pid from the next. In a container, every job has the same few pids.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "speakers.hpp"

namespace npudiag::kit::logs {

// Starts are made only from lines that the reader always looks at, so that every analyzer names them alike.
class PidStarts {
public:
    struct Sign {
        enum class Kind : std::uint8_t { start_line, plog, error_plog, copied_errors, console };
        Kind kind = Kind::plog;
        std::string time{};
        const LogFile* file = nullptr;
        const Speaker* speaker = nullptr;  // in a console
        std::string until{};               // where it is known to last
        bool takes_device = false;         // of a plog
        std::int64_t at_s = 0;
    };

    void add(Sign sighting);
    // Once all are added.
    void settle(const ReadTail& read_tail);

    // For Process::start.
    std::string start_in_plog(const std::string& time) const;
    std::string start_in_console(const LogFile& file, const Speaker& speaker, bool has_one_part) const;
    // Whether a console was written long after the pid's last start had failed, or long before it began.
    bool is_of_other_time(const LogFile& console, const FilePart& part) const;

private:
    struct Start {
        std::string id{};
        std::int64_t begin_s = 0;
        std::int64_t last_s = 0;
        bool is_logged = false;
        bool has_exited = false;
        bool has_failed = false;  // its error plog ends with a failed call
        std::int64_t errors_end_s = 0;
        // The last of each.
        const LogFile* error_plog = nullptr;
        const LogFile* run_plog = nullptr;
        std::map<const LogFile*, std::uint64_t> consoles{};  // the part that it has in each

        // Whether the sighting is of the pid's next start.
        bool is_over_at(const Sign& sighting, const ReadTail& read_tail) const;
        bool is_over_at_console(const Sign& sighting, const ReadTail& read_tail) const;
        bool has_stopped_at_errors(const ReadTail& read_tail) const;
    };

    const Start& start_at(std::optional<std::int64_t> at_s) const;

    std::vector<Sign> sightings_;
    std::vector<Start> starts_;
    std::map<const Speaker*, std::size_t> of_speaker_;
    std::map<std::pair<const LogFile*, std::uint64_t>, std::size_t> of_part_;
};

}  // namespace npudiag::kit::logs
