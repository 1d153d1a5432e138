#include "report/records.hpp"

#include <algorithm>
#include <array>

#include "npudiag/kit/json_parse.hpp"

namespace npudiag::npuchk {
namespace {

// In the order of ModuleState.
constexpr std::array<std::string_view, 5> state_names{"usable", "missing", "stale", "stripped", "damaged"};

template <class Item, class ToJson>
Json json_list(const std::vector<Item>& items, ToJson to_json) {
    Json list = Json::array();
    list.reserve(items.size());
    for (const Item& item : items) list.push(to_json(item));
    return list;
}

}  // namespace

Json error_to_json(const Finding& finding, const LogSource& source) {
    Json json = Json::object({
        {"as_logged", source.as_logged},
        {"modified_s", source.modified_s},
        {"rule", finding.rule},
        {"severity", static_cast<int>(finding.severity)},
        {"message", finding.message},
        {"advice", finding.advice},
        {"count", finding.count},
        {"facts", finding.facts},
        {"visuals", finding.visuals},
    });
    // Set afterwards, as Json::object would copy these large lists.
    json.set("evidence", json_list(finding.evidence, [](const Evidence& item) { return item.to_json(); }));
    json.set("stack", json_list(finding.stack, [](const Frame& frame) { return frame.to_json(); }));
    json.set("details",
             json_list(finding.details, [](const Detail& item) { return Json::array({item.label, item.text}); }));
    return json;
}

StoredError error_from(const Record& record) {
    const Json json = kit::parse_json(record.json);
    Finding finding{.rule = json["rule"].string(),
                    .message = json["message"].string(),
                    .advice = json["advice"].string(),
                    .facts = json["facts"],
                    .severity = static_cast<Severity>(json["severity"].integer()),
                    .count = json["count"].unsigned_integer(),
                    .visuals = json["visuals"].items()};
    for (const Json& item : json["evidence"].items()) finding.evidence.push_back(record.evidence(item));
    for (const Json& item : json["stack"].items()) finding.stack.push_back(Frame::from_json(item));
    for (const Json& item : json["details"].items())
        finding.details.push_back({item.at(0).string(), item.at(1).string()});
    return {std::move(finding), {json["as_logged"].string(), json["modified_s"].integer()}};
}

Json UnfinishedLog::to_json() const {
    return Json::object(
        {{"last_line", last_line.to_json()}, {"instructions", instructions}, {"last_intrinsic", last_intrinsic}});
}

UnfinishedLog UnfinishedLog::from(const Record& record) {
    const Json json = kit::parse_json(record.json);
    return {record.evidence(json["last_line"]), json["instructions"].unsigned_integer(),
            json["last_intrinsic"].string()};
}

Json ModuleProblem::to_json() const {
    return Json::object({{"module", module},
                         {"state", state_names.at(static_cast<std::size_t>(state))},
                         {"reason", reason},
                         {"found_at", found_at},
                         {"first_frame", first_frame.to_json()}});
}

ModuleProblem ModuleProblem::from(const Record& record) {
    const Json json = kit::parse_json(record.json);
    const auto* state = std::find(state_names.begin(), state_names.end() - 1, json["state"].string());
    const std::string& found_at = json["found_at"].string();
    return {json["module"].string(), static_cast<ModuleState>(state - state_names.begin()), json["reason"].string(),
            found_at.empty() || found_at.starts_with('/') ? found_at : record.path(found_at),
            record.evidence(json["first_frame"])};
}

}  // namespace npudiag::npuchk
