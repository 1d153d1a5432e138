#include "speakers.hpp"

#include <map>
#include <unordered_map>

#include "take.hpp"

namespace npudiag::kit::logs {
namespace {

// The pids that one machine's logs name.
class MachinePids {
public:
    void add(const LogFile& file, const FileSpeakers& found) {
        const std::optional<std::int64_t> name_pid = pid_in_file_name(file.path);
        if (!name_pid) {
            pids_.insert(found.pids.begin(), found.pids.end());
        } else if (found.header_pid && base_name(file.path).starts_with("plog-")) {
            // Device logs are left out: their lines carry the pids of the device's own system.
            pids_.insert(*found.header_pid);
            name_pids_.emplace(*found.header_pid, *name_pid);
            header_pids_.emplace(*name_pid, *found.header_pid);
        }
    }

    std::optional<std::int64_t> only_pid() const {
        return pids_.size() == 1 ? std::optional(*pids_.begin()) : std::nullopt;
    }
    std::optional<std::int64_t> name_pid_of(std::int64_t pid) const { return look_up(name_pids_, pid); }
    std::optional<std::int64_t> header_pid_of(std::int64_t name_pid) const { return look_up(header_pids_, name_pid); }

private:
    using PidMap = std::map<std::int64_t, std::int64_t>;
    static std::optional<std::int64_t> look_up(const PidMap& map, std::int64_t key) {
        const auto found = map.find(key);
        return found != map.end() ? std::optional(found->second) : std::nullopt;
    }

    std::set<std::int64_t> pids_;
    PidMap name_pids_;
    PidMap header_pids_;
};

// The N of a folder device-N that holds the file.
std::optional<std::int64_t> device_of_folder(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    if (slash == npos) return std::nullopt;
    std::string_view folder = base_name(path.substr(0, slash));
    return take(folder, "device-") ? parse_integer(folder) : std::nullopt;
}

Process process_of(const Speaker& speaker, const LogFile& file, const FileSpeakers& found, const MachinePids& pids) {
    Process process{.pid = speaker.pid, .tag = speaker.tag, .rank = speaker.rank, .device = speaker.device};
    process.name_pid = pid_in_file_name(file.path);
    if (!process.pid && found.pids.size() == 1) process.pid = *found.pids.begin();
    if (!process.pid && process.name_pid) process.pid = pids.header_pid_of(*process.name_pid);
    if (!process.pid) process.pid = pids.only_pid();
    if (!process.pid) process.file = file.path;
    if (process.pid && !process.name_pid) process.name_pid = pids.name_pid_of(*process.pid);
    if (!process.rank) process.rank = speaker.tag_rank;
    if (!process.device) process.device = device_of_folder(file.path);
    return process;
}

void fill_gaps(Process& process, const Process& from) {
    if (!process.rank) process.rank = from.rank;
    if (!process.device) process.device = from.device;
    if (process.tag.empty()) process.tag = from.tag;
}

}  // namespace

Speakers resolve_speakers(const std::vector<LogFile>& files, const std::vector<std::string>& machines,
                          std::vector<FileSpeakers> found) {
    std::map<std::string_view, MachinePids> pids;
    std::size_t files_read = 0;
    for (std::size_t at = 0; at < files.size(); ++at) {
        pids[machines[at]].add(files[at], found[at]);
        if (files[at].is_text) ++files_read;
    }

    std::vector<Speakers::Entry> entries;
    std::unordered_map<std::string, Process> announced;
    for (std::size_t at = 0; at < files.size(); ++at) {
        for (Speaker& speaker : found[at].speakers) {
            Process process = process_of(speaker, files[at], found[at], pids[machines[at]]);
            process.machine = machines[at];
            if (speaker.announced) fill_gaps(announced[process.key()], process);
            entries.push_back({std::move(process), std::move(speaker.first_time)});
        }
        found[at] = {};
    }
    for (Speakers::Entry& entry : entries) {
        const auto known = announced.find(entry.process.key());
        if (known == announced.end()) continue;
        const Process own = entry.process;
        entry.process.rank = known->second.rank;
        entry.process.device = known->second.device;
        entry.process.tag = known->second.tag;
        fill_gaps(entry.process, own);
    }
    return {std::move(entries), files_read};
}

}  // namespace npudiag::kit::logs
