#include "observation.hpp"

#include <chrono>

#include "npudiag/kit/text.hpp"

namespace first_failure {

using npudiag::Json;

namespace {

Json text_json(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json sighting_json(const Sighting& seen) {
    return Json::object({{"evidence", seen.evidence.to_json()}, {"time", text_json(seen.time)}});
}

Sighting sighting_from(const Json& json, std::string_view path_prefix) {
    Sighting seen{npudiag::Evidence::from_json(json["evidence"]), json["time"].string()};
    seen.evidence.file.insert(0, path_prefix);
    return seen;
}

Json wait_json(const Wait& wait) {
    return Json::object({{"kind", static_cast<int>(wait.kind)},
                         {"rank", wait.peer.rank},
                         {"address", text_json(wait.peer.address)},
                         {"host", text_json(wait.peer.host)},
                         {"device", wait.peer.device},
                         {"communicator", text_json(wait.communicator)},
                         {"tag", text_json(wait.tag)},
                         {"index", wait.index},
                         {"own_rank", wait.own_rank},
                         {"seen", sighting_json(wait.seen)},
                         {"last_time", text_json(wait.last_time)}});
}

Wait wait_from(const Json& json, std::string_view path_prefix) {
    return {static_cast<WaitKind>(json["kind"].integer()),
            {json["rank"].optional_integer(), json["address"].string(), json["host"].string(),
             json["device"].optional_integer()},
            json["communicator"].string(),
            json["tag"].string(),
            json["index"].optional_integer(),
            json["own_rank"].optional_integer(),
            sighting_from(json["seen"], path_prefix),
            json["last_time"].string()};
}

}  // namespace

Json Observation::to_json() const {
    Json groups = Json::array();
    for (const auto& [name, group] : memberships) {
        groups.push(Json::object({{"communicator", name},
                                  {"size", group.size},
                                  {"rank", group.rank},
                                  {"is_identity", group.is_identity},
                                  {"seen", sighting_json(group.seen)}}));
    }
    Json addresses = Json::object();
    for (const auto& [address, device] : in_host_addresses) addresses.append_member(address, device);
    Json waiting = Json::array();
    for (const Wait& wait : waits) waiting.push(wait_json(wait));
    return Json::object({{"process", process.to_json()},
                         {"host", text_json(host)},
                         {"device_address", text_json(device_address)},
                         {"physical_device", physical_device},
                         {"logical_device", logical_device},
                         {"connect_timeout_s", connect_timeout_s},
                         {"exec_timeout_s", exec_timeout_s},
                         {"started_at", text_json(started_at)},
                         {"resumed_at", text_json(resumed_at)},
                         {"memberships", groups},
                         {"in_host_addresses", addresses},
                         {"reached_root", std::vector(reached_root.begin(), reached_root.end())},
                         {"waits", waiting}});
}

Observation Observation::from_json(const Json& json, std::string_view path_prefix) {
    Observation read{kit::Process::from_json(json["process"], path_prefix),
                     json["host"].string(),
                     json["device_address"].string(),
                     json["physical_device"].optional_integer(),
                     json["logical_device"].optional_integer(),
                     json["connect_timeout_s"].optional_integer(),
                     json["exec_timeout_s"].optional_integer(),
                     json["started_at"].string(),
                     json["resumed_at"].string()};
    for (const Json& group : json["memberships"].items()) {
        const std::string& name = group["communicator"].string();
        read.memberships[name] = {name, group["size"].integer(), group["rank"].integer(),
                                  group["is_identity"].boolean(), sighting_from(group["seen"], path_prefix)};
    }
    const Json& addresses = json["in_host_addresses"];
    for (const std::string& address : addresses.keys()) read.in_host_addresses[address] = addresses[address].integer();
    for (const Json& rank : json["reached_root"].items()) read.reached_root.insert(rank.integer());
    for (const Json& wait : json["waits"].items()) read.waits.push_back(wait_from(wait, path_prefix));
    return read;
}

std::optional<std::int64_t> seconds_of(std::string_view time) {
    if (time.size() < 19) return std::nullopt;
    const auto field = [&](std::size_t at, std::size_t size) {
        return static_cast<int>(kit::parse_unsigned(time.substr(at, size)).value_or(0));
    };
    const auto date = std::chrono::year(field(0, 4)) / field(5, 2) / field(8, 2);
    if (!date.ok()) return std::nullopt;
    const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
    return ((days * 24 + field(11, 2)) * 60 + field(14, 2)) * 60 + field(17, 2);
}

}  // namespace first_failure
