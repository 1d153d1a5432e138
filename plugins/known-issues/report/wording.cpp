#include "report/wording.hpp"

#include <algorithm>

#include "npudiag/kit/framework.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/verbatim.hpp"
#include "rules/error_codes.hpp"
#include "rules/result_codes.hpp"

namespace known_issues {

using npudiag::Json;
using npudiag::say;
using npudiag::say_counted;
using npudiag::say_list;
using npudiag::Text;

namespace {

constexpr std::size_t most_processes_shown = 3;

std::string shortened(std::string_view text) {
    constexpr std::size_t longest = 280;
    if (text.size() <= longest) return std::string(kit::trim(text.substr(0, text.find_last_not_of(".!? ") + 1)));
    const std::size_t space = text.rfind(' ', longest);
    return std::string(
               npudiag::utf8_prefix(text, space != std::string_view::npos && space > longest / 2 ? space : longest)) +
           " ...";
}

Text where_to_look(const RuleText& rule) {
    static const std::map<std::string, Text> words{{"code", say("your code")},
                                                   {"setup", say("your set-up")},
                                                   {"hardware", say("the hardware")},
                                                   {"peer", say("another rank")}};
    Text places;
    for (const std::string& place : rule.look_at) {
        const auto found = words.find(place);
        if (found == words.end()) continue;
        places = places.empty() ? found->second : say("{one} or {other}", {{"one", places}, {"other", found->second}});
    }
    // Beside a cause that is certain, a choice of places says nothing.
    if (places.empty() || (rule.certain && rule.look_at.size() > 1)) return {};
    return say(rule.certain ? "Look at {places}." : "The cause likely lies in {places}.", {{"places", places}});
}

// Each process counts with one match: the lead, or its first of the lead's part.
struct Processes {
    std::vector<const Match*> listed{};  // the lead first
    std::size_t count = 0;
    std::uint64_t lines = 0;
};

Processes processes_of(const Outcome& outcome) {
    const Match& lead = *outcome.lead;
    const std::string lead_key = lead.process.family_key();
    Processes processes{.listed = {&lead}, .lines = lead.count};
    for (const Match& match : outcome.first_matches.at(lead.part)) {
        if (processes.listed.size() < most_processes_listed && match.process.family_key() != lead_key)
            processes.listed.push_back(&match);
    }
    std::set<std::string_view> seen{lead_key};
    for (const BriefMatch& match : outcome.matches) {
        if (match.position.part == lead.part && seen.insert(match.process_key).second) processes.lines += match.count;
    }
    processes.count = seen.size();
    return processes;
}

Text describe_process(const Match& match) {
    const kit::Process& process = match.process;
    std::vector<Text> parts;
    if (process.rank) parts.push_back(say("rank {rank}", {{"rank", *process.rank}}));
    if (process.pid) parts.push_back(say("pid {pid}", {{"pid", *process.pid}}));
    if (parts.empty()) parts.emplace_back(process.tag);
    if (match.devices.size() == 1) parts.push_back(say("device {device}", {{"device", *match.devices.begin()}}));
    parts.emplace_back(process.machine);
    return say_list(parts);
}

Json list_or_null(const std::set<std::int64_t>& ids) {
    return ids.empty() ? Json() : Json(std::vector(ids.begin(), ids.end()));
}

Json reported_facts(const Outcome& outcome, const Facts& facts) {
    Json json = Json::object();
    if (const auto code = facts.find("code"); code != facts.end()) json.set("code", code->second);
    json.set("role", role_name(outcome.rule->role));
    json.set("devices", list_or_null(outcome.devices))
        .set("ranks", list_or_null(outcome.ranks))
        .set("pids", list_or_null(outcome.pids));
    if (outcome.hint != nullptr) json.set("hint", outcome.hint->id);
    for (const auto& [name, value] : facts) {
        if (name == "code" || name == "meaning" || name == "block" || name == "statement") continue;
        const std::optional<std::int64_t> number = kit::parse_integer(value);
        json.set(name, number && std::to_string(*number) == value ? Json(*number) : Json(value));
    }
    return json;
}

// Then the block's other lines add nothing.
bool knows_the_cause(const RuleText& rule) { return rule.certain && rule.role == RuleRole::root; }

std::vector<npudiag::Evidence> evidence_of(const Outcome& outcome, const std::vector<const Match*>& processes) {
    std::vector<npudiag::Evidence> evidence;
    for (std::size_t at = 0; at < std::min(processes.size(), most_processes_shown); ++at)
        evidence.push_back(processes[at]->evidence);
    if (const npudiag::Evidence& reason = outcome.lead->reason_evidence;
        !reason.file.empty() && reason.line != evidence[0].line && !knows_the_cause(*outcome.rule)) {
        // Other processes' lines say the same again.
        evidence.insert(evidence.begin() + 1, reason);
    }
    std::set<std::size_t> parts{outcome.lead->part};
    for (const BriefMatch& match : outcome.matches) {
        const std::size_t part = match.position.part;
        if (parts.insert(part).second) evidence.push_back(outcome.first_matches.at(part)[0].evidence);
    }
    return evidence;
}

Text say_hint(const Phrases& phrases, const Outcome& outcome, const Facts& facts, Form form) {
    Facts all = outcome.lead->hint_facts;
    all.insert(facts.begin(), facts.end());
    return say_phrase(phrases, all, form);
}

// A hint goes by the log's own words, so it is nearer than what the rule says of all its matches.
Text cause_of(const Outcome& outcome, const Facts& facts, Form form) {
    return outcome.hint != nullptr ? say_hint(outcome.hint->cause, outcome, facts, form)
                                   : say_phrase(outcome.rule->cause, facts, form);
}

std::vector<std::string> codes_to_explain(const Outcome& outcome, const Facts& facts) {
    std::vector<std::string> codes;
    for (const char* name : {"code", "hccl_result"}) {
        if (const auto code = facts.find(name);
            code != facts.end() && (!outcome.rule->cause.empty() || find_error_code(code->second) != nullptr))
            codes.push_back(code->second);
    }
    for (std::string& code : result_codes_in(outcome.lead->evidence.text + '\n' + outcome.lead->reason)) {
        if (std::ranges::count(codes, code) == 0) codes.push_back(std::move(code));
    }
    return codes;
}

std::vector<npudiag::Detail> details_of(const Outcome& outcome, const Facts& facts, const Processes& processes) {
    const RuleText& rule = *outcome.rule;
    std::vector<npudiag::Detail> details;
    const Text cause = cause_of(outcome, facts, Form::sentence);
    const bool is_certain = rule.certain && outcome.hint == nullptr;
    if (!cause.empty() && (!rule.fallback || outcome.hint != nullptr))
        details.push_back({say("cause"), is_certain ? cause : say("(likely) {cause}", {{"cause", cause}})});
    if (outcome.lead->went_on)
        details.push_back({say("note"), say("the job went on after it, so it was caught or failed only one request")});
    for (const std::string& code : codes_to_explain(outcome, facts))
        details.push_back({say("code"), describe_code(code)});
    if (processes.count > 1) {
        std::vector<Text> names;
        for (const Match* match : processes.listed) {
            const Text name = describe_process(*match);
            names.push_back(name.empty() ? npudiag::verbatim(match->place.file) : name);
        }
        if (processes.count > names.size())
            names.push_back(say_counted(processes.count - names.size(), "{count} more", "{count} more"));
        details.push_back({say("seen in"), say_list(names, "; ")});
    }
    if (outcome.lost_copies > 0) {
        details.push_back(
            {say("note"),
             say_counted(outcome.lost_copies,
                         "Ray left out {count} copy from other processes; RAY_DEDUP_LOGS=0 keeps it",
                         "Ray left out {count} copies from other processes; RAY_DEDUP_LOGS=0 keeps them")});
    }
    return details;
}

// Empty if the message has it already.
std::string printed_reason(const Outcome& outcome, const Facts& facts) {
    const std::string reason = shortened(outcome.lead->reason);
    const bool is_told = kit::contains(fill_in(outcome.rule->message, facts), npudiag::utf8_prefix(reason, 40));
    return is_told || outcome.rule->role == RuleRole::victim ? "" : reason;
}

// A root's cause is its own; that of any other rule is only the usual one.
bool outranks_stock_cause(const Outcome& outcome, const Facts& facts) {
    const RuleText& rule = *outcome.rule;
    const bool is_on_other_line = !outcome.lead->reason_evidence.file.empty();
    return !rule.certain && rule.role != RuleRole::root && (is_on_other_line || outcome.lead->is_own_fault) &&
           !printed_reason(outcome, facts).empty();
}

Text advice_for(const Outcome& outcome, const Facts& facts) {
    const RuleText& rule = *outcome.rule;
    if (const auto& cause = outcome.ruling->cause) {
        return say(
            cause->rule.empty()
                ? "This likely follows from the AI Core error at {file}:{line}, so mend that first. If it stays: {fix}"
                : "This likely follows from {rule} at {file}:{line}, so mend that first. If it stays: {fix}",
            {{"rule", cause->rule},
             {"file", kit::base_name(cause->file)},
             {"line", cause->line},
             {"fix", say_phrase(rule.fix, facts, Form::sentence)}});
    }
    if (outcome.hint != nullptr) return say_hint(outcome.hint->fix, outcome, facts, Form::sentence);
    if (outranks_stock_cause(outcome, facts)) {
        return say("Start from the reason that the log gives. If that does not help: {fix}",
                   {{"fix", say_phrase(rule.fix, facts, Form::sentence)}});
    }
    if (rule.role != RuleRole::victim) return advice_of(rule, facts);
    return say_list({advice_of(rule, facts),
                     say("No rule finds a rank with a fault of its own here: collect the other ranks' logs, from every "
                         "machine, and analyse them together.")},
                    " ");
}

Text statement_of(const RuleText& rule, const Facts& facts) {
    const Text message = say_phrase(rule.message, facts, Form::bare);
    return message.empty() ? rule.summary_in(Form::bare) : message;
}

Text message_of(const Text& statement, const Match& lead, std::size_t processes) {
    const Text whose = describe_process(lead);
    const std::vector<npudiag::Argument> arguments{{"statement", statement}, {"process", whose}};
    if (whose.empty()) return say_counted(processes, "{statement}.", "{statement} ({count} processes).", arguments);
    return say_counted(processes, "{statement} ({process}).", "{statement} ({count} processes, among them {process}).",
                       arguments);
}

Text verdict_of(const Outcome& outcome, const Facts& facts, const Text& message) {
    const RuleText& rule = *outcome.rule;
    std::vector<Text> sentences{message};
    if (const std::string reason = printed_reason(outcome, facts); !reason.empty() && !knows_the_cause(rule))
        sentences.push_back(say("The log says: {reason}.", {npudiag::quoted("reason", reason)}));
    if (const auto op = facts.find("op");
        op != facts.end() &&
        !kit::contains(fill_in(rule.message, facts) + printed_reason(outcome, facts), op->second) &&
        !rule.cause.empty() && rule.role == RuleRole::echo)
        sentences.push_back(say("The operator is {op}.", {{"op", op->second}}));
    if (!outcome.lead->outer.empty())
        sentences.push_back(
            say("It was then raised as {outer}.", {npudiag::quoted("outer", shortened(outcome.lead->outer))}));
    const bool says_nothing_new = say_phrase(rule.cause, facts, Form::bare) == statement_of(rule, facts);
    if (outcome.hint != nullptr ||
        (!rule.certain && !rule.cause.empty() && !says_nothing_new && !outranks_stock_cause(outcome, facts)))
        sentences.push_back(say("Likely cause: {cause}", {{"cause", cause_of(outcome, facts, Form::first_sentence)}}));
    if (outcome.lead->went_on) sentences.push_back(say("The job went on after it."));
    return say_list(sentences, " ");
}

}  // namespace

Text advice_of(const RuleText& rule, const Facts& facts) {
    return say_list({where_to_look(rule), say_phrase(rule.fix, facts, Form::sentence)}, " ");
}

Facts facts_of(const Outcome& outcome) {
    Facts facts = outcome.lead->facts;
    // Another process's captures fill gaps, but its block is about its own error.
    for (const auto& [name, first] : outcome.first_facts) {
        if (!outcome.rule->cause.empty() && name != "block") facts.emplace(name, first.second);
    }
    for (const std::string& code : outcome.rule->codes) {
        if (outcome.codes.contains(code)) facts.emplace("code", code);
    }
    if (const auto code = facts.find("code"); code != facts.end()) {
        if (const ErrorCode* row = find_error_code(code->second)) facts.emplace("meaning", row->meaning);
    }
    if (const std::string_view framework = kit::framework_of(outcome.lead->evidence.text); !framework.empty())
        facts.emplace("framework", framework);
    for (const npudiag::Frame& frame : outcome.lead->stack) {
        for (const std::string framework : {"vllm", "sglang", "mindspore"}) {
            if (kit::contains(frame.file, '/' + framework + '/')) facts.emplace("framework", framework);
        }
    }
    for (const char* name : {"block", "text"}) {
        if (const auto text = facts.find(name); text != facts.end()) text->second = shortened(text->second);
    }
    return facts;
}

npudiag::Finding finding_of(const Outcome& outcome) {
    using npudiag::Role;
    const RuleText& rule = *outcome.rule;
    const Facts facts = facts_of(outcome);
    const Processes processes = processes_of(outcome);

    const Text message = message_of(statement_of(rule, facts), *outcome.lead, processes.count);
    npudiag::Finding finding{rule.id, message};
    if ((rule.role != RuleRole::note || !outcome.lead->stack.empty()) && !outcome.ruling->is_note)
        finding.verdict = verdict_of(outcome, facts, message);
    if (outcome.lead->went_on) finding.severity = npudiag::Severity::warning;
    finding.stack = outcome.lead->stack;
    finding.events = {outcome.lead->id};
    for (const BriefMatch& match : outcome.matches) {
        if (match.id != outcome.lead->id) finding.events.push_back(match.id);
    }
    finding.advice = advice_for(outcome, facts);
    finding.evidence = evidence_of(outcome, processes.listed);
    finding.facts = reported_facts(outcome, facts);
    // Where another analyzer has made more of the same line, this is folded under that.
    const auto& cause = outcome.ruling->cause;
    const bool is_retold = cause && cause->file == outcome.lead->place.file && cause->line == outcome.lead->place.line;
    finding.role = rule.role == RuleRole::root                   ? Role::cause
                   : rule.role == RuleRole::either && !is_retold ? Role::fault
                                                                 : Role::consequence;
    finding.details = details_of(outcome, facts, processes);
    finding.count = processes.lines;
    return finding;
}

}  // namespace known_issues
