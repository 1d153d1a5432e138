#include "rules/rule.hpp"

#include <algorithm>

#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "npudiag/verbatim.hpp"

namespace known_issues {

using npudiag::Json;

namespace {

// Calls on_text for the fixed parts and on_name for each {name}.
template <class OnText, class OnName>
void walk_phrase(std::string_view text, OnText on_text, OnName on_name) {
    for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
        const std::size_t close = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_", open + 1);
        const bool is_name =
            close != std::string_view::npos && text[close] == '}' && text[open + 1] >= 'a' && text[open + 1] <= 'z';
        on_text(text.substr(0, is_name ? open : open + 1));
        if (is_name) on_name(text.substr(open + 1, close - open - 1));
        text.remove_prefix((is_name ? close : open) + 1);
    }
    on_text(text);
}

Json phrase_to_json(const Phrase& phrase) {
    return Json::object({{"text", phrase.text},
                         {"when", facts_to_json(phrase.when)},
                         {"zh", phrase.chinese.empty() ? Json() : Json(phrase.chinese)},
                         {"spelt_out", phrase.is_spelt_out ? Json(true) : Json()}});
}

// A run of format 1 has its summaries as strings.
Phrase phrase_from_json(const Json& json) {
    if (json.is_string()) return {json.string()};
    return {json["text"].string(), facts_from_json(json["when"]), json["zh"].string(), json["spelt_out"].boolean()};
}

Json phrases_to_json(const Phrases& phrases) {
    Json list = Json::array();
    for (const Phrase& phrase : phrases) list.push(phrase_to_json(phrase));
    return list;
}

Phrases phrases_from_json(const Json& list) {
    Phrases phrases;
    for (const Json& phrase : list.items()) phrases.push_back(phrase_from_json(phrase));
    return phrases;
}

std::string value_of(const Phrase& phrase, std::string_view name, const Facts& facts) {
    const auto fact = phrase.is_spelt_out ? facts.end() : facts.find(name);
    return fact != facts.end() ? fact->second : '<' + std::string(name) + '>';
}

std::string_view chinese_in(Form form, std::string_view text) {
    constexpr std::string_view stop = "。";
    text = kit::trim(text);
    if (form == Form::first_sentence) text = text.substr(0, text.find(stop));
    return text.ends_with(stop) ? text.substr(0, text.size() - stop.size()) : without_full_stop(text);
}

npudiag::Text say_one(const Phrase& phrase, const Facts& facts, Form form) {
    std::string_view text = kit::trim(phrase.text);
    if (form == Form::first_sentence) text = text.substr(0, text.find(". "));
    // A pack may be written in Chinese alone.
    const std::string_view pattern = form == Form::sentence ? without_full_stop(text) : chinese_in(form, text);
    const std::string_view chinese = chinese_in(form, phrase.chinese);
    // A first sentence in Chinese may name what the English one leaves to the second.
    const std::vector<std::string> names = placeholders(std::string(pattern).append(chinese));
    std::vector<npudiag::Argument> arguments;
    for (const std::string& name : names) {
        const std::string value = value_of(phrase, name, facts);
        if (name == "meaning") {
            arguments.emplace_back(name, npudiag::Text(value));
        } else {
            const bool ends_text = pattern.ends_with('{' + name + '}');
            arguments.push_back(npudiag::quoted(name, ends_text ? without_full_stop(value) : std::string_view(value)));
        }
    }
    if (!chinese.empty()) arguments.emplace_back("@zh", chinese);
    const npudiag::Text bare = npudiag::say(pattern, arguments);
    const bool is_closed =
        pattern.ends_with('.') || pattern.ends_with('!') || pattern.ends_with('?') || pattern.ends_with("。");
    return form == Form::bare || is_closed || pattern.empty() ? bare
                                                              : npudiag::say("{sentence}.", {{"sentence", bare}});
}

}  // namespace

kit::NextStep choose_step(const std::vector<StepChoice>& choices, const Facts& facts) {
    const auto is_met = [&](const auto& condition) {
        const auto fact = facts.find(condition.first);
        return fact != facts.end() && std::ranges::count(condition.second, fact->second) > 0;
    };
    for (const StepChoice& choice : choices) {
        if (!facts.contains(choice.without) && std::ranges::all_of(choice.when, is_met)) return choice.action;
    }
    return kit::NextStep::collect_more;
}

Json facts_to_json(const Facts& facts) {
    Json json = Json::object();
    for (const auto& [name, value] : facts) json.append_member(name, value);
    return json;
}

Facts facts_from_json(const Json& json) {
    Facts facts;
    for (std::size_t at = 0; at < json.keys().size(); ++at) facts.emplace(json.keys()[at], json.at(at).string());
    return facts;
}

std::vector<std::string> texts_from_json(const Json& list) {
    std::vector<std::string> texts;
    for (const Json& item : list.items()) texts.push_back(item.string());
    return texts;
}

const std::vector<std::string_view>& role_names() {
    static const std::vector<std::string_view> names{"root", "either", "victim", "echo", "note"};
    return names;
}

const std::vector<std::string_view>& block_names() {
    static const std::vector<std::string_view> names{"traceback", "cann-error", "diagnostic",
                                                     "crash",     "launcher",   "error-line"};
    return names;
}

const std::vector<std::string_view>& fate_names() {
    static const std::vector<std::string_view> names{"ended", "unclear", "survived", "harmless", "interrupted"};
    return names;
}

const std::vector<std::string_view>& block_fields() {
    static const std::vector<std::string_view> names{
        "fate",     "text",           "exception",   "code",        "op",         "signal",  "source",
        "function", "library_source", "exit_status", "worker_rank", "worker_pid", "package", "native_library"};
    return names;
}

std::string_view role_name(RuleRole role) { return role_names()[static_cast<std::size_t>(role)]; }

std::optional<RuleRole> role_named(std::string_view name) {
    const auto found = std::find(role_names().begin(), role_names().end(), name);
    if (found == role_names().end()) return std::nullopt;
    return static_cast<RuleRole>(found - role_names().begin());
}

std::string_view without_full_stop(std::string_view text) {
    return text.ends_with('.') && !text.ends_with("...") ? text.substr(0, text.size() - 1) : text;
}

std::vector<std::string> placeholders(std::string_view text) {
    std::vector<std::string> names;
    walk_phrase(text, [](std::string_view) {}, [&](std::string_view name) { names.emplace_back(name); });
    return names;
}

const Phrase* usable_phrase(const Phrases& phrases, const Facts& facts) {
    const auto is_known = [&](const std::string& name) { return facts.contains(name); };
    for (const Phrase& phrase : phrases) {
        if (phrase.is_spelt_out ||
            (std::ranges::includes(facts, phrase.when) && std::ranges::all_of(placeholders(phrase.text), is_known)))
            return &phrase;
    }
    return nullptr;
}

std::string fill_in(const Phrases& phrases, const Facts& facts) {
    const Phrase* phrase = usable_phrase(phrases, facts);
    std::string filled;
    if (phrase == nullptr) return filled;
    walk_phrase(
        phrase->text, [&](std::string_view text) { filled += text; },
        [&](std::string_view name) { filled += value_of(*phrase, name, facts); });
    return filled;
}

npudiag::Text say_phrase(const Phrases& phrases, const Facts& facts, Form form) {
    const Phrase* phrase = usable_phrase(phrases, facts);
    return phrase != nullptr ? say_one(*phrase, facts, form) : npudiag::Text();
}

npudiag::Text RuleText::summary_in(Form form) const { return say_one(summary, {}, form); }

npudiag::Rule RuleText::declaration() const {
    using npudiag::Severity;
    const Severity severity = role == RuleRole::note ? Severity::note : warning ? Severity::warning : Severity::error;
    return {id, severity, summary_in(summary.text.ends_with('.') ? Form::sentence : Form::bare), explanation};
}

Json RuleText::to_json() const {
    return Json::object({{"id", id},
                         {"role", role_name(role)},
                         {"warning", warning},
                         {"certain", certain},
                         {"fallback", fallback},
                         {"parts", parts},
                         {"look_at", look_at},
                         {"codes", codes},
                         {"summary", phrase_to_json(summary)},
                         {"message", phrases_to_json(message)},
                         {"cause", phrases_to_json(cause)},
                         {"fix", phrases_to_json(fix)},
                         {"explanation", explanation}});
}

RuleText RuleText::from_json(const Json& json) {
    return {.id = json["id"].string(),
            .role = role_named(json["role"].string()).value_or(RuleRole::note),
            .warning = json["warning"].boolean(),
            .certain = json["certain"].boolean(),
            .fallback = json["fallback"].boolean(),
            .parts = json["parts"].unsigned_integer(1),
            .look_at = texts_from_json(json["look_at"]),
            .codes = texts_from_json(json["codes"]),
            .summary = phrase_from_json(json["summary"]),
            .message = phrases_from_json(json["message"]),
            .cause = phrases_from_json(json["cause"]),
            .fix = phrases_from_json(json["fix"]),
            .explanation = json["explanation"].string()};
}

}  // namespace known_issues
