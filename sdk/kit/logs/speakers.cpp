#include "speakers.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "npudiag/kit/identity_line.hpp"
#include "npudiag/kit/log_time.hpp"
#include "pid_starts.hpp"
#include "take.hpp"

namespace npudiag::kit::logs {
namespace {

using Id = std::optional<std::int64_t>;

bool is_host_plog(const LogFile& file, const FileSpeakers& found) {
    return found.header_pid && pid_in_file_name(file.path) && base_name(file.path).starts_with("plog-");
}

// The N of a folder device-N that holds the file.
Id device_of_folder(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    if (slash == npos) return std::nullopt;
    std::string_view folder = base_name(path.substr(0, slash));
    return take(folder, "device-") ? parse_integer(folder) : std::nullopt;
}

// The pids that one machine's logs name.
class MachinePids {
public:
    void add_pids(const LogFile& file, const FileSpeakers& found) {
        const Id name_pid = pid_in_file_name(file.path);
        if (!name_pid) {
            for (const auto& [line, part] : found.parts) pids_.insert(part.pids.begin(), part.pids.end());
        } else if (is_host_plog(file, found)) {
            // Device logs are left out: their lines carry the pids of the device's own system.
            pids_.insert(*found.header_pid);
            if (found.header_pid == name_pid) name_pids_.erase(*name_pid);
            name_pids_.emplace(*found.header_pid, *name_pid);
            header_pids_.emplace(*name_pid, *found.header_pid);
        }
        for (const Speaker& speaker : found.speakers) {
            if (speaker.pid && speaker.life.world_size > 0) pids_by_rank_[speaker.rank_in_world].insert(*speaker.pid);
        }
    }

    // Once the pids of all files are in.
    void add_sightings(const LogFile& file, const FileSpeakers& found) {
        using Kind = PidStarts::Sign::Kind;
        const Id name_pid = pid_in_file_name(file.path);
        if (name_pid && !is_host_plog(file, found)) return;
        if (name_pid) {
            const bool has_errors = contains(file.path, "debug/") ||
                                    (file.head.starts_with("[ERROR] ") && !contains(file.path, "run/plog/"));
            const auto works = [](const Speaker& speaker) { return speaker.life.works; };
            starts_[*name_pid].add({.kind = has_errors ? Kind::error_plog : Kind::plog,
                                    .time = found.plog_time,
                                    .file = &file,
                                    .takes_device = std::ranges::any_of(found.speakers, works)});
        }
        for (const auto& [pid, bursts] : found.error_bursts) {
            for (const ErrorBurst& burst : bursts)
                starts_[family_of(pid)].add({Kind::copied_errors, burst.first_time, &file, nullptr, burst.last_time});
        }
        for (const Speaker& speaker : found.speakers) {
            if (!speaker.announced || !speaker.pid) continue;
            PidStarts& starts = starts_[name_pid ? *name_pid : family_of(*speaker.pid)];
            // A child that was forked writes into its parent's files.
            if (!name_pid || speaker.pid == found.header_pid)
                starts.add({Kind::start_line, speaker.life.started, &file});
            if (!name_pid) starts.add({Kind::console, speaker.first_time, &file, &speaker, speaker.exit_time});
        }
    }

    void settle(const ReadTail& read_tail) {
        for (auto& [pid, starts] : starts_) starts.settle(read_tail);
    }

    Process process_of(const Speaker& speaker, const LogFile& file, const FileSpeakers& found) {
        Process process{.pid = speaker.pid, .tag = speaker.tag, .rank = speaker.rank, .device = speaker.device};
        process.name_pid = pid_in_file_name(file.path);
        if (!process.pid && !speaker.life.is_system) process.pid = borrowed_pid(speaker, file, found);
        if (!process.pid) process.file = file.path;
        if (process.pid && !process.name_pid) process.name_pid = look_up(name_pids_, *process.pid);
        if (!process.rank) process.rank = speaker.tag_rank;
        if (!process.device && speaker.devices_taken.size() == 1) process.device = *speaker.devices_taken.begin();
        if (!process.device) process.device = device_of_folder(file.path);
        process.physical_device = speaker.life.process.physical_device;
        process.start = start_of(process, speaker, file, found);
        return process;
    }

    // Of a file that is named after a pid, though no line of it may have been looked at.
    std::optional<Process> owner_of(const LogFile& file, const FileSpeakers& found) {
        const Id name_pid = pid_in_file_name(file.path);
        if (!name_pid) return std::nullopt;
        const std::string time = is_host_plog(file, found) ? found.plog_time : time_in_file_name(file.path);
        return Process{.name_pid = name_pid, .start = starts_[*name_pid].start_in_plog(time)};
    }

private:
    using PidMap = std::map<std::int64_t, std::int64_t>;
    static Id look_up(const PidMap& map, std::int64_t key) {
        const auto found = map.find(key);
        return found != map.end() ? Id(found->second) : std::nullopt;
    }
    static Id only(const std::set<std::int64_t>& pids) { return pids.size() == 1 ? Id(*pids.begin()) : std::nullopt; }

    std::int64_t family_of(std::int64_t pid) const { return look_up(name_pids_, pid).value_or(pid); }

    Id borrowed_pid(const Speaker& speaker, const LogFile& file, const FileSpeakers& found) {
        const FilePart& part = found.parts.at(speaker.part);
        // The pid of a process that has no rank is a launcher's, and no worker's.
        const auto may_be_its_own = [&](Id pid) {
            return pid && !(speaker.tag_rank && part.pids_of_no_rank.contains(*pid));
        };
        if (may_be_its_own(only(part.pids))) return only(part.pids);
        if (const Id name_pid = pid_in_file_name(file.path); name_pid && header_pids_.contains(*name_pid))
            return header_pids_.at(*name_pid);
        if (found.parts.size() > 1) return std::nullopt;
        Id pid = only(pids_);
        if (!may_be_its_own(pid)) pid = speaker.tag_rank ? only(pids_by_rank_[*speaker.tag_rank]) : std::nullopt;
        return pid && !starts_[family_of(*pid)].is_of_other_time(file, part) ? pid : std::nullopt;
    }

    std::string start_of(const Process& process, const Speaker& speaker, const LogFile& file,
                         const FileSpeakers& found) {
        if (speaker.life.is_system) return std::to_string(speaker.life.consoles.at(0).line);
        const Id family = process.name_pid ? process.name_pid : process.pid;
        if (!family) return speaker.part == 0 ? "" : std::to_string(speaker.part);
        const PidStarts& starts = starts_[*family];
        const Speaker& announced = speaker.twin ? found.speakers[*speaker.twin] : speaker;
        if (!pid_in_file_name(file.path)) return starts.start_in_console(file, announced, found.parts.size() == 1);
        // A device's own clock can be hours off, but the name of its log has the host's.
        return starts.start_in_plog(is_host_plog(file, found) ? speaker.life.first_seen : time_in_file_name(file.path));
    }

    std::set<std::int64_t> pids_;
    PidMap name_pids_;
    PidMap header_pids_;
    std::map<std::int64_t, std::set<std::int64_t>> pids_by_rank_;
    std::map<std::int64_t, PidStarts> starts_;  // by the pid in the names of its plogs
};

// What the lines that the reader always looks at say of each process.
class Identities {
public:
    void add(const Process& process, const Speaker& speaker) {
        Known& known = by_key_[process.key()];
        known.process.fill_gaps(process);
        if (speaker.device && !std::exchange(known.has_printed_device, true)) known.process.device = speaker.device;
        if (speaker.life.world_size <= known.world_size) return;
        known.world_size = speaker.life.world_size;
        known.rank_in_world = speaker.rank_in_world;
    }

    void complete(Process& process) const {
        const auto found = by_key_.find(process.key());
        if (found == by_key_.end()) return;
        const Known& known = found->second;
        const Process own = process;
        process.rank = world_rank(known.process.rank, known.world_size, known.rank_in_world);
        process.device = known.process.device;
        process.tag = known.process.tag;
        process.physical_device = known.process.physical_device;
        process.fill_gaps(own);
    }

private:
    struct Known {
        Process process{};
        bool has_printed_device = false;
        std::int64_t world_size = 0;
        std::int64_t rank_in_world = 0;
    };
    std::unordered_map<std::string, Known> by_key_;
};

void note_borrowed_pid(Life& life) {
    for (ConsoleEntry& entry : life.consoles) entry.has_borrowed_pid = true;
    // Any text beside a lone plog is lent its pid, and must not date the process.
    if (life.first_seen.empty()) life.modified_s = 0;
}

}  // namespace

Speakers resolve_speakers(const std::vector<LogFile>& files, const std::vector<std::string>& machines,
                          std::vector<FileSpeakers> found, const ReadTail& read_tail) {
    std::map<std::string_view, MachinePids> pids;
    for (std::size_t at = 0; at < files.size(); ++at) pids[machines[at]].add_pids(files[at], found[at]);
    for (std::size_t at = 0; at < files.size(); ++at) pids[machines[at]].add_sightings(files[at], found[at]);
    for (auto& [machine, of_machine] : pids) of_machine.settle(read_tail);

    std::vector<Speakers::Entry> entries;
    Identities identities;
    for (std::size_t at = 0; at < files.size(); ++at) {
        for (Speaker& speaker : found[at].speakers) {
            Process process = pids[machines[at]].process_of(speaker, files[at], found[at]);
            process.machine = machines[at];
            if (process.pid && !speaker.pid && found[at].parts.at(speaker.part).pids.empty())
                note_borrowed_pid(speaker.life);
            if (speaker.announced) identities.add(process, speaker);
            entries.push_back({std::move(process), std::move(speaker.first_time)});
        }
    }

    std::map<std::string, Life> by_family;
    std::map<std::string, std::set<std::string>> files_by_family;
    auto entry = entries.begin();
    for (std::size_t at = 0; at < files.size(); ++at) {
        if (std::optional<Process> owner = pids[machines[at]].owner_of(files[at], found[at])) {
            owner->machine = machines[at];
            files_by_family[owner->family_key()].emplace(files[at].path);
        }
        for (Speaker& speaker : found[at].speakers) {
            identities.complete(entry->process);
            speaker.life.process = (entry++)->process;
            if (is_device_log(files[at].path)) continue;
            const auto [known, is_new] = by_family.try_emplace(speaker.life.process.family_key(), speaker.life);
            if (!is_new) known->second.add(speaker.life);
        }
        found[at] = {};
    }
    std::vector<Life> lives;
    lives.reserve(by_family.size());
    for (auto& [key, life] : by_family) {
        life.own_files = std::move(files_by_family[key]);
        lives.push_back(std::move(life));
    }
    return {std::move(entries), files.size(), std::move(lives)};
}

}  // namespace npudiag::kit::logs
