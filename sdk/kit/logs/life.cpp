#include <algorithm>

#include "npudiag/kit/identity_line.hpp"
#include "npudiag/kit/log_life.hpp"
#include "npudiag/kit/log_time.hpp"

namespace npudiag::kit {
namespace {

// A time with its year is worth more than one without.
template <class IsBetter>
void keep_time(std::string& kept, const std::string& other, IsBetter is_better) {
    if (other.empty()) return;
    if (kept.empty() || (has_year(kept) == has_year(other) ? is_better(other, kept) : has_year(other))) kept = other;
}

Json true_or_null(bool value) { return value ? Json(true) : Json(); }

}  // namespace

void Life::add(const Life& other) {
    constexpr std::size_t most_run_ids = 16;
    process.fill_gaps(other.process);
    if (!other.first_seen.empty() && (first_seen.empty() || is_roughly_dated))
        is_roughly_dated = other.is_roughly_dated;
    keep_time(started, other.started, std::less());
    keep_time(first_seen, other.first_seen, std::less());
    keep_time(last_seen, other.last_seen, std::greater());
    modified_s = std::max(modified_s, other.modified_s);
    works = works || other.works;
    may_work = may_work || other.may_work;
    finished = finished || other.finished;
    is_system = is_system || other.is_system;
    if (host.empty()) host = other.host;
    // HCCL names one communicator twice: as the program does, and by its root's address, which tells more.
    if (std::pair(other.world_size, is_of_one_run(other.world)) > std::pair(world_size, is_of_one_run(world))) {
        world = other.world;
        world_size = other.world_size;
    }
    for (const std::string& id : other.run_ids) {
        if (run_ids.size() < most_run_ids || id == world) run_ids.insert(id);
    }
    own_files.insert(other.own_files.begin(), other.own_files.end());
    for (const ConsoleEntry& entry : other.consoles) {
        const auto known = std::ranges::find_if(
            consoles, [&](const ConsoleEntry& own) { return own.part == entry.part && own.file == entry.file; });
        if (known == consoles.end()) {
            consoles.push_back(entry);
        } else if (entry.line < known->line) {
            *known = entry;
        }
    }
}

Json Life::to_json() const {
    Json entries;
    for (const ConsoleEntry& entry : consoles) {
        entries.push(Json::object({{"file", entry.file},
                                   {"part", entry.part},
                                   {"line", entry.line},
                                   {"named", true_or_null(entry.is_named)},
                                   {"restart", true_or_null(entry.is_restart)},
                                   {"borrowed", true_or_null(entry.has_borrowed_pid)}}));
    }
    return Json::object({{"process", process.to_json()},
                         {"started", Json::unless_empty(started)},
                         {"first_seen", Json::unless_empty(first_seen)},
                         {"last_seen", Json::unless_empty(last_seen)},
                         {"roughly_dated", true_or_null(is_roughly_dated)},
                         {"modified_s", modified_s},
                         {"works", true_or_null(works)},
                         {"may_work", true_or_null(may_work)},
                         {"finished", true_or_null(finished)},
                         {"system", true_or_null(is_system)},
                         {"host", Json::unless_empty(host)},
                         {"world", Json::unless_empty(world)},
                         {"world_size", world_size},
                         {"run_ids", std::vector(run_ids.begin(), run_ids.end())},
                         {"consoles", entries},
                         {"own_files", std::vector(own_files.begin(), own_files.end())}});
}

Life Life::from_json(const Json& json, std::string_view path_prefix) {
    Life life{.process = Process::from_json(json["process"], path_prefix),
              .started = json["started"].string(),
              .first_seen = json["first_seen"].string(),
              .last_seen = json["last_seen"].string(),
              .is_roughly_dated = json["roughly_dated"].boolean(),
              .modified_s = json["modified_s"].integer(),
              .works = json["works"].boolean(),
              .may_work = json["may_work"].boolean(),
              .finished = json["finished"].boolean(),
              .is_system = json["system"].boolean(),
              .host = json["host"].string(),
              .world = json["world"].string(),
              .world_size = json["world_size"].integer()};
    for (const Json& id : json["run_ids"].items()) life.run_ids.insert(id.string());
    for (const Json& file : json["own_files"].items()) life.own_files.insert(std::string(path_prefix) + file.string());
    for (const Json& entry : json["consoles"].items()) {
        life.consoles.push_back({std::string(path_prefix) + entry["file"].string(), entry["part"].unsigned_integer(),
                                 entry["line"].unsigned_integer(), entry["named"].boolean(), entry["restart"].boolean(),
                                 entry["borrowed"].boolean()});
    }
    return life;
}

}  // namespace npudiag::kit
