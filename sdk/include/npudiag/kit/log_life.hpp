// What the logs show of one process's life, healthy or not: the judge tells jobs apart by it. Link npudiag::kit-logs.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "npudiag/kit/log_process.hpp"

namespace npudiag::kit {

constexpr const char* life_record_kind = "npudiag.process";

// Where a process first writes in one part of a console. A new part begins where the job was launched again.
struct ConsoleEntry {
    std::string file{};
    std::uint64_t part = 0;  // the line at which it begins; 0 for the first
    std::uint64_t line = 0;
    bool is_named = false;          // the user gave the file as a PATH
    bool is_restart = false;        // a launcher has seen a worker fail, and has not given up
    bool has_borrowed_pid = false;  // the console names none, so it got that of its machine's only plog
};

struct Life {
    Process process{};
    // Times; each may be empty.
    std::string started{};
    std::string first_seen{};
    std::string last_seen{};
    bool is_roughly_dated = false;  // only by a logger's clock, which may be in another zone than CANN's
    std::int64_t modified_s = 0;    // of its newest file

    bool works = false;      // it took a device or was launched as a job, as helpers and tools are not
    bool may_work = false;   // nothing shows it, but the user gave its file, which is named like a console
    bool finished = false;   // it said that it ended well
    bool is_system = false;  // it is no process of a job: the host's kernel speaks

    std::string host{};
    std::string world{};  // its largest communicator
    std::int64_t world_size = 0;
    std::set<std::string> run_ids{};  // some of its communicators that belong to one run
    std::vector<ConsoleEntry> consoles{};
    std::set<std::string> own_files{};  // the logs that are named after its pid

    // Adds what another file, or another analyzer, knows of the same process.
    void add(const Life& other);

    Json to_json() const;
    static Life from_json(const Json& json, std::string_view path_prefix = {});
};

}  // namespace npudiag::kit
