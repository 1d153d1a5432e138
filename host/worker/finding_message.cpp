#include "worker/finding_message.hpp"

#include "mask/credential_masker.hpp"
#include "npudiag/finding.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/say.hpp"
#include "plugin/abi_structs.hpp"

namespace npudiag::host {
namespace {

// Above any real message, and low enough that a log with all its lines joined does not swell run.db.
constexpr std::size_t most_evidence_bytes = 16U << 10U;

// The cut may part a secret from its name, after which the host could not know it.
std::string masked_before_cut(std::string_view text, FindingMessage& finding) {
    const Credentials found = find_credentials(text);
    for (const Credential& credential : found)
        (credential.is_login_name ? finding.cut_login_names : finding.cut_secrets).emplace_back(credential.text);
    return with_stars(text, found);
}

Json evidence_json(const npudiag_evidence& given, FindingMessage& finding) {
    std::string_view text = given.text != nullptr ? std::string_view(given.text, given.text_size) : "";
    std::size_t mark_begin = std::min<std::uint64_t>(given.mark_begin, text.size());
    const bool is_cut = text.size() > most_evidence_bytes;
    const std::string masked = is_cut ? masked_before_cut(text, finding) : "";
    if (is_cut) {
        text = masked;
        const std::size_t dropped =
            utf8_prefix(text, mark_begin - std::min(mark_begin, most_evidence_bytes / 4)).size();
        text = utf8_prefix(text.substr(dropped), most_evidence_bytes);
        mark_begin -= dropped;
    }
    Evidence evidence{
        std::string(or_empty(given.file)), given.line, std::string(text), std::nullopt, mark_begin, given.mark_size,
        std::string(or_empty(given.label))};
    if ((given.flags & NPUDIAG_EVIDENCE_HAS_OFFSET) != 0) evidence.offset = given.offset;
    Json json = evidence.to_json();
    if (is_cut) json.set("cut", true);
    return json;
}

Json frame_json(const npudiag_frame& given) {
    Frame frame{read_text(given.function), read_text(given.file), given.line, given.column, read_text(given.module)};
    if ((given.flags & NPUDIAG_FRAME_HAS_ADDRESS) != 0) frame.address = given.address;
    frame.library = (given.flags & NPUDIAG_FRAME_LIBRARY) != 0;
    frame.inlined = (given.flags & NPUDIAG_FRAME_INLINED) != 0;
    frame.snippet = or_empty(given.snippet);
    frame.snippet_first_line = given.snippet_first_line;
    return frame.to_json();
}

Json detail_json(const npudiag_detail& given) {
    return Json::object({{"label", or_empty(given.label)}, {"text", or_empty(given.text)}});
}

template <class Struct, class ToJson>
std::string list_json(const std::vector<Struct>& items, ToJson to_json) {
    Json list = Json::array();
    list.reserve(items.size());
    for (const Struct& item : items) list.push(to_json(item));
    return list.dump();
}

// Written anew, so that run.db holds one spelling. `into` keeps its empty value if the text is wrong.
void take_json(const char* given, Json::Type type, const char* member, std::string& into, ReadFinding& read) {
    if (or_empty(given).empty()) return;
    std::string cause = type == Json::Type::object ? phrase("it must be an object") : phrase("it must be a list");
    try {
        const Json value = kit::parse_json(read_text(given));
        if (value.type() == type) {
            into = value.dump();
            return;
        }
    } catch (const kit::JsonError& error) {
        cause = error.what();
    }
    read.bad_json = say("reported '{rule}' with invalid JSON in {member}: {cause}",
                        {{"rule", read.message.rule}, {"member", member}, {"cause", Text(cause)}});
}

}  // namespace

ReadFinding read_finding(const npudiag_finding* given) {
    const npudiag_finding finding = read_struct(given, "npudiag_finding");
    ReadFinding read;
    FindingMessage& out = read.message;
    out.rule = read_text(finding.rule);
    out.severity = finding.severity;
    out.role = finding.role;
    out.message = read_text(finding.message);
    out.advice = read_text(finding.advice);
    out.verdict = read_text(finding.verdict);
    out.count = std::clamp<std::uint64_t>(finding.count, 1, INT64_MAX);
    out.order = finding.order;
    if (finding.severity > NPUDIAG_NOTE || role_name(finding.role).empty()) {
        throw AbiViolation(say("reported '{rule}' with an unknown severity or role", {{"rule", out.rule}}));
    }
    out.evidence =
        list_json(read_array(finding.evidence, finding.evidence_count, finding.evidence_stride, "npudiag_evidence"),
                  [&](const npudiag_evidence& item) { return evidence_json(item, out); });
    out.stack =
        list_json(read_array(finding.frames, finding.frame_count, finding.frame_stride, "npudiag_frame"), frame_json);
    out.details = list_json(read_array(finding.details, finding.detail_count, finding.detail_stride, "npudiag_detail"),
                            detail_json);
    take_json(finding.facts_json, Json::Type::object, "facts_json", out.facts, read);
    take_json(finding.visuals_json, Json::Type::array, "visuals_json", out.visuals, read);
    take_json(finding.event_json, Json::Type::object, "event_json", out.event, read);
    if (finding.events == nullptr && finding.event_count > 0)
        throw AbiViolation(say("reported '{rule}' with an event_count and no events", {{"rule", out.rule}}));
    out.events.assign(finding.events, finding.events + finding.event_count);
    read.follows = finding.follows;
    read.had_bad_utf8 = !is_utf8(or_empty(finding.message)) || !is_utf8(or_empty(finding.facts_json));
    return read;
}

void complete_event(FindingMessage& finding) {
    Json event = kit::parse_json(finding.event);
    if (!event.has("rule")) event.set("rule", finding.rule);
    if (!event.has("evidence")) event.set("evidence", kit::parse_json(finding.evidence).at(0));
    if (!event.has("role") && finding.severity != NPUDIAG_ERROR) event.set("role", "note");
    finding.event = event.dump();
}

}  // namespace npudiag::host
