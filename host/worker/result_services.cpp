#include "worker/result_services.hpp"

#include "language/text_origins.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "plugin/abi_structs.hpp"
#include "worker/finding_message.hpp"

namespace npudiag::host {
namespace {

constexpr std::uint64_t most_remarks = 1000;
constexpr std::uint64_t flood_after_drops = 100'000;

}  // namespace

ResultServices::ResultServices(const Job& job, const Declaration& declaration, Channel& channel)
    : job_(job), channel_(channel), next_id_(job.first_finding_id) {
    for (const RuleDeclaration& rule : common_rules()) rules_[rule.id] = {rule};
    for (const RuleDeclaration& rule : declaration.rules) rules_[rule.id] = {rule};
}

void ResultServices::declare_rule(const npudiag_rule* rule) {
    const RuleDeclaration declared = read_rule(read_struct(rule, "npudiag_rule"));
    const std::lock_guard lock(mutex_);
    rules_[declared.id] = {declared};
    if (job_.phase == Phase::explain) channel_.send(declared);
}

npudiag_status ResultServices::report(const npudiag_finding* finding, npudiag_finding_id* id) {
    require_storing_phase("report");
    ReadFinding read = read_finding(finding);
    const std::lock_guard lock(mutex_);
    const auto known = rules_.find(read.message.rule);
    if (known == rules_.end())
        throw AbiViolation(
            npudiag::say("reported the rule '{rule}', which it did not declare", {{"rule", read.message.rule}}));
    KnownRule& rule = known->second;
    if (read.message.severity == NPUDIAG_SEVERITY_OF_RULE) read.message.severity = rule.declaration.severity;
    if (read.message.message.empty()) read.message.message = rule.declaration.summary;
    if (!read.message.event.empty()) {
        require_scan(phrase("gave a finding an event_json outside scan"));
        complete_event(read.message);
    }
    if (++findings_by_severity_.at(read.message.severity) > job_.most_findings) {
        return drop(
            npudiag::say("reported more than {findings} (--max-findings)",
                         {{"findings", kit::counted(job_.most_findings, severity_name(read.message.severity))}}));
    }
    // run.db keeps the rules that were used, so that a report needs no plugin.
    if (!std::exchange(rule.is_sent, true)) channel_.send(rule.declaration);
    const npudiag_finding_id given_id = read.message.id = next_id_++;
    if (const npudiag_status status = send_counted(std::move(read.message)); status != NPUDIAG_OK) return status;
    if (id != nullptr) *id = given_id;
    if (read.follows != 0) link(given_id, read.follows);
    if (read.had_bad_utf8)
        remark(phrase("Some text of its findings was not valid UTF-8; stray bytes are shown as U+FFFD."));
    if (!read.bad_json.empty()) throw AbiViolation(read.bad_json);
    return NPUDIAG_OK;
}

npudiag_status ResultServices::link(npudiag_finding_id follower, npudiag_finding_id cause) {
    require_storing_phase("link");
    return send_counted(LinkMessage{follower, cause});
}

npudiag_status ResultServices::remark(const char* text) {
    const std::lock_guard lock(mutex_);
    const std::string sentence = read_text(text);
    if (sentence.empty() || remarks_.size() > most_remarks || !remarks_.insert(sentence).second) return NPUDIAG_OK;
    return send_counted(
        RemarkMessage{remarks_.size() > most_remarks ? phrase("Further remarks were left out.") : sentence});
}

npudiag_status ResultServices::store(const char* kind, const char* json, bool is_event) {
    require_storing_phase("store");
    if (is_event) require_scan(phrase("called store_event outside scan"));
    RecordMessage record{read_text(kind), read_text(json), is_event};
    try {
        if (kit::check_json(record.json) != Json::Type::object && is_event)
            throw kit::JsonError(phrase("an event must be an object"));
    } catch (const kit::JsonError& error) {
        throw AbiViolation(npudiag::say("stored a '{kind}' record with invalid JSON: {cause}",
                                        {{"kind", record.kind}, {"cause", Text(error.what())}}));
    }
    return send_counted(std::move(record));
}

const char* ResultServices::say(const char* pattern, const char* arguments_json) {
    TextMessage text{"", read_text(pattern), or_empty(arguments_json).empty() ? "{}" : read_text(arguments_json)};
    try {
        const Json arguments = kit::parse_json(text.arguments);
        if (!arguments.is_object()) return nullptr;
        text.english = detail::filled(text.pattern, arguments);
    } catch (const kit::JsonError&) {
        return nullptr;
    }
    const std::lock_guard lock(mutex_);
    const auto [kept, is_new] = texts_.insert(text.english);
    if (text.arguments == "{}") return kept->c_str();
    remember_heard_text(text.english, {text.pattern, text.arguments});
    if (is_new) send_counted(text);
    return kept->c_str();
}

const char* ResultServices::kept(std::string text) {
    const std::lock_guard lock(mutex_);
    return translated_texts_.insert(std::move(text)).first->c_str();
}

std::string ResultServices::cap_reason() {
    const std::lock_guard lock(mutex_);
    if (dropped_ == 0) return "";
    return say_counted(dropped_, "{cap}, and was stopped; {count} result was dropped",
                       "{cap}, and was stopped; {count} results were dropped", {{"cap", Text(cap_)}});
}

bool ResultServices::is_flooding() {
    const std::lock_guard lock(mutex_);
    return dropped_ >= flood_after_drops;
}

void ResultServices::require_storing_phase(const char* service) const {
    if (!is_storing())
        throw AbiViolation(npudiag::say("called {service} outside scan and conclude", {{"service", service}}));
}

void ResultServices::require_scan(const char* complaint) const {
    if (job_.phase != Phase::scan) throw AbiViolation(complaint);
}

npudiag_status ResultServices::send_counted(const Message& message) {
    const std::lock_guard lock(mutex_);
    if (sent_bytes_ > job_.most_result_bytes) {
        return drop(npudiag::say("stored more than {size} (--max-result-size)",
                                 {{"size", kit::size_in_words(job_.most_result_bytes)}}));
    }
    sent_bytes_ += channel_.send(message);
    return NPUDIAG_OK;
}

npudiag_status ResultServices::drop(std::string cap) {
    if (dropped_++ == 0) cap_ = std::move(cap);
    channel_.cancel_at_cap();
    return NPUDIAG_CANCELLED;
}

}  // namespace npudiag::host
