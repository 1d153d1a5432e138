#include "npudiag/kit/ruling.hpp"

#include "npudiag/kit/json_parse.hpp"
#include "npudiag/run.hpp"

namespace npudiag::kit {

Json Ruling::to_json() const {
    Json json = Json::object({{"event", event}, {"job", job}, {"standing", standing}});
    if (is_set_aside) json.set("set_aside", true);
    if (is_note) json.set("note", true);
    if (only_waited) json.set("waited", true);
    if (follows != 0) json.set("follows", follows);
    if (cause) json.set("cause", Json::object({{"rule", cause->rule}, {"file", cause->file}, {"line", cause->line}}));
    if (!verdict.empty()) json.set("verdict", std::vector<std::string>(verdict.begin(), verdict.end()));
    return json;
}

Ruling Ruling::from_json(const Json& json) {
    Ruling ruling{.event = json["event"].unsigned_integer(),
                  .job = json["job"].integer(),
                  .standing = json["standing"].unsigned_integer(),
                  .is_set_aside = json["set_aside"].boolean(),
                  .is_note = json["note"].boolean(),
                  .only_waited = json["waited"].boolean(),
                  .follows = json["follows"].unsigned_integer()};
    if (const Json& cause = json["cause"]; cause.is_object())
        ruling.cause = {cause["rule"].string(), cause["file"].string(), cause["line"].unsigned_integer()};
    for (const Json& sentence : json["verdict"].items()) ruling.verdict.emplace_back(sentence.string());
    return ruling;
}

Rulings::Rulings(const Run& run) {
    run.records(nullptr, ruling_record_kind,
                [&](const Record& record) { add(Ruling::from_json(parse_json(record.json))); });
}

void Rulings::add(Ruling ruling) {
    const RecordId event = ruling.event;
    by_event_.insert_or_assign(event, std::move(ruling));
}

const Ruling& Rulings::of(RecordId event) const {
    static const Ruling none;
    const auto found = by_event_.find(event);
    return found != by_event_.end() ? found->second : none;
}

}  // namespace npudiag::kit
