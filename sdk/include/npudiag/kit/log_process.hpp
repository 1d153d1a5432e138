// Whose line it is, and where it stands: values that a scan stores and that conclude compares, also across
// analyzers and machines. Link npudiag::kit-logs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "npudiag/json.hpp"

namespace npudiag::kit {

// A pid on one machine. Where no pid is known, a tag in one file.
struct Process {
    std::string machine{};  // its folder, such as "worker-0"; empty for PATH itself
    std::optional<std::int64_t> pid{};
    std::string tag{};   // the launcher's name for it, if it has one
    std::string file{};  // only where no pid is known
    std::optional<std::int64_t> rank{};
    std::optional<std::int64_t> device{};    // counted among the visible devices
    std::optional<std::int64_t> name_pid{};  // the pid in the names of its plog-<pid>_* and device-<pid>_* files

    // Equal for the same process, whichever analyzer read it.
    std::string key() const;
    // The same, but files with one pid in their names are one process, whatever pids their lines carry.
    std::string family_key() const;
    // For people: "rank 3 (pid 5140) on worker-0"; empty if nothing is known.
    std::string describe() const;

    Json to_json() const;
    // Give it Record::path_prefix: after a merge, the machine is then named as if all folders were read at once.
    static Process from_json(const Json& json, std::string_view path_prefix = {});
};

struct Place {
    std::string file{};
    std::uint64_t line = 0;
    std::uint32_t piece = 0;  // among the messages of one line
    std::string time{};       // "2026-03-10-10:41:07.228.913", which sorts as text; empty if unknown

    Json to_json() const;
    static Place from_json(const Json& json, std::string_view path_prefix = {});
};

// By line in one file, by time between files, and by path where a time is missing. Lines need not be in time
// order, so this is not transitive: use it to find the first of several, not for std::sort.
bool earlier(const Place& a, const Place& b);

// The machine of each path. A log root is a folder that holds debug/plog/, run/plog/, or else plog/. With several
// roots each is a machine, named by its path less the tail that all share. Other files belong to the machine
// folder above them, else to "", as everything does with one root or none.
std::vector<std::string> machines_of(const std::vector<std::string_view>& paths);

// The pid in a name such as plog-4210_20260310104055102.log or device-4210_20260310104055102.log.
std::optional<std::int64_t> pid_in_file_name(std::string_view path);

}  // namespace npudiag::kit
