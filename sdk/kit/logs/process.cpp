#include <algorithm>
#include <set>
#include <tuple>

#include "npudiag/kit/log_process.hpp"
#include "take.hpp"

namespace npudiag::kit {

using namespace logs;

namespace {

// Folders here are written "/worker-0/log", and PATH itself is "".
std::optional<std::string> log_root_of(std::string_view path) {
    const std::string rooted = "/" + std::string(path);
    const std::size_t plog = rooted.rfind("/plog/");
    if (plog == npos) return std::nullopt;
    const std::string root = rooted.substr(0, plog);
    // CANN keeps a third kind of log, security/plog, beside the two.
    const bool in_kind = root.ends_with("/debug") || root.ends_with("/run") || root.ends_with("/security");
    return in_kind ? root.substr(0, root.rfind('/')) : root;
}

std::size_t shared_tail_size(const std::set<std::string>& roots) {
    const std::string_view first = *roots.begin();
    for (std::size_t at = first.find('/'); at != npos; at = first.find('/', at + 1)) {
        const auto has_tail = [&](const std::string& root) { return root.ends_with(first.substr(at)); };
        if (std::all_of(roots.begin(), roots.end(), has_tail)) return first.size() - at;
    }
    return 0;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string key_of(const Process& process, std::optional<std::int64_t> pid) {
    return process.machine + '\n' + (pid ? std::to_string(*pid) : '\n' + process.file + '\n' + process.tag);
}

}  // namespace

std::string Process::key() const { return key_of(*this, pid); }

std::string Process::family_key() const { return key_of(*this, name_pid ? name_pid : pid); }

std::string Process::describe() const {
    std::string text = pid ? "pid " + std::to_string(*pid) : "";
    if (rank) text = "rank " + std::to_string(*rank) + (pid ? " (" + text + ")" : "");
    if (text.empty()) text = tag;
    if (!machine.empty()) text += (text.empty() ? "a process on " : " on ") + machine;
    return text;
}

Json Process::to_json() const {
    return Json::object({{"machine", text_or_null(machine)},
                         {"pid", pid},
                         {"tag", text_or_null(tag)},
                         {"file", text_or_null(file)},
                         {"rank", rank},
                         {"device", device},
                         {"name_pid", name_pid}});
}

Process Process::from_json(const Json& json, std::string_view path_prefix) {
    Process process;
    process.machine = std::string(path_prefix) + json["machine"].string();
    if (process.machine.ends_with('/')) process.machine.pop_back();
    process.pid = json["pid"].optional_integer();
    process.tag = json["tag"].string();
    if (json.has("file")) process.file = std::string(path_prefix) + json["file"].string();
    process.rank = json["rank"].optional_integer();
    process.device = json["device"].optional_integer();
    process.name_pid = json["name_pid"].optional_integer();
    return process;
}

Json Place::to_json() const {
    return Json::object(
        {{"file", file}, {"line", line}, {"piece", piece != 0 ? Json(piece) : Json()}, {"time", text_or_null(time)}});
}

Place Place::from_json(const Json& json, std::string_view path_prefix) {
    return {std::string(path_prefix) + json["file"].string(), json["line"].unsigned_integer(),
            static_cast<std::uint32_t>(json["piece"].unsigned_integer()), json["time"].string()};
}

bool earlier(const Place& a, const Place& b) {
    if (a.file == b.file) return std::tie(a.line, a.piece) < std::tie(b.line, b.piece);
    if (!a.time.empty() && !b.time.empty() && a.time != b.time) return a.time < b.time;
    return a.file < b.file;
}

std::vector<std::string> machines_of(const std::vector<std::string_view>& paths) {
    std::set<std::string> roots;
    for (const std::string_view path : paths) {
        if (std::optional<std::string> root = log_root_of(path)) roots.insert(std::move(*root));
    }
    std::vector<std::string> machines(paths.size());
    if (roots.size() < 2) return machines;

    const std::size_t tail_size = shared_tail_size(roots);
    std::set<std::string, std::less<>> names;
    for (const std::string& root : roots) {
        if (root.size() > tail_size) names.insert(root.substr(1, root.size() - tail_size - 1));
    }
    for (std::size_t index = 0; index < paths.size(); ++index) {
        const std::string_view path = paths[index];
        for (std::size_t slash = path.find('/'); slash != npos; slash = path.find('/', slash + 1)) {
            if (names.contains(path.substr(0, slash))) machines[index] = path.substr(0, slash);
        }
    }
    return machines;
}

std::optional<std::int64_t> pid_in_file_name(std::string_view path) {
    std::string_view name = base_name(path);
    if (!take(name, "plog-") && !take(name, "device-")) return std::nullopt;
    const std::optional<std::int64_t> pid = take_id(name);
    return name.starts_with('_') ? pid : std::nullopt;
}

}  // namespace npudiag::kit
