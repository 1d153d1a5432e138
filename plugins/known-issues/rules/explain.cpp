#include "rules/explain.hpp"

#include <algorithm>

#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "report/wording.hpp"
#include "rules/error_codes.hpp"

namespace known_issues {

using npudiag::phrase;
using npudiag::say;
using npudiag::say_joined;
using npudiag::say_list;
using npudiag::Text;

namespace {

const char* role_in_words(const RuleText& text) {
    switch (text.role) {
        case RuleRole::root:
            return text.warning ? phrase("root: a cause, reported as a warning.") : phrase("root: a cause of failure.");
        case RuleRole::either: return phrase("either: the fault itself, unless the same process failed earlier.");
        case RuleRole::victim: return phrase("victim: it waited for another rank, so the cause is most often there.");
        case RuleRole::echo: return phrase("echo: a consequence or a general wrapper. Look for an error before it.");
        case RuleRole::note: break;
    }
    return phrase("note: good runs print it too.");
}

Text signature_list(const char* heading, const std::vector<Signature>& part) {
    std::vector<Text> lines{Text(heading)};
    for (const Signature& signature : part)
        lines.push_back(signature.code.empty() ? Text(signature.source)
                                               : say("error {code}", {{"code", describe_code(signature.code)}}));
    return say_list(lines, "\n  ");
}

Text signatures_in_words(const Rule& rule) {
    std::vector<Text> lines;
    std::vector<std::string> kinds;
    kinds.reserve(rule.blocks.size());
    for (const kit::BlockKind kind : rule.blocks) kinds.emplace_back(block_names().at(static_cast<std::size_t>(kind)));
    if (!kinds.empty())
        lines.push_back(say("It reads blocks of the kind {kinds}", {{"kinds", kit::join(kinds, ", ")}}));
    for (const auto& [field, values] : rule.where) {
        std::string choices;
        for (const std::string& value : values)
            choices = choices.empty() ? value : say("{one} or {other}", {{"one", choices}, {"other", value}});
        lines.push_back(say("whose {field} is {values}", {{"field", field}, {"values", choices}}));
    }
    for (const std::vector<Signature>& part : rule.parts) {
        if (part.empty()) continue;
        const char* const one = lines.empty()         ? phrase("It matches:")
                                : rule.blocks.empty() ? phrase("and in any file:")
                                                      : phrase("and that hold:");
        const char* const any = lines.empty()         ? phrase("It matches any of:")
                                : rule.blocks.empty() ? phrase("and in any file any of:")
                                                      : phrase("and that hold any of:");
        lines.push_back(signature_list(part.size() > 1 ? any : one, part));
    }
    if (!rule.text.supersedes.empty())
        lines.push_back(say("It takes the place of {rules}.", {{"rules", kit::join(rule.text.supersedes, ", ")}}));
    return say_list(lines, "\n");
}

npudiag::Rule explain_code(const ErrorCode& code, const std::vector<Rule>& rules) {
    std::vector<Text> paragraphs{
        say(code.identifier.empty() ? "Code: {code}\nArea: {area}\nSource: {source}"
                                    : "Code: {code}\nIdentifier: {identifier}\nArea: {area}\nSource: {source}",
            {{"code", code.code}, {"identifier", code.identifier}, {"area", code.area}, {"source", code.source}})};
    for (const Rule& rule : rules) {
        const RuleText& about = rule.text;
        if (std::find(about.codes.begin(), about.codes.end(), code.code) == about.codes.end()) continue;
        const bool decides =
            rule.parts.size() == 1 && std::any_of(rule.parts[0].begin(), rule.parts[0].end(),
                                                  [&](const Signature& one) { return one.code == code.code; });
        const Text summary = about.summary_in(Form::sentence);
        if (decides) {
            paragraphs.push_back(say("Rule {rule}: {summary}\nUsual cause: {cause}\nFix: {fix}",
                                     {{"rule", about.id},
                                      {"summary", summary},
                                      {"cause", say_phrase(about.cause, {}, Form::sentence)},
                                      {"fix", say_phrase(about.fix, {}, Form::sentence)}}));
        } else {
            paragraphs.push_back(
                say("It can also come with rule {rule}: {summary}", {{"rule", about.id}, {"summary", summary}}));
        }
    }
    paragraphs.push_back(
        say("The code in the first line of an error is the latest, and often not the cause. `npudiag analyze` on the "
            "whole log looks for the first."));
    const Text text = say_list(paragraphs, "\n\n");
    const bool is_warning = code.code.starts_with('W');
    return {std::string(code.code), is_warning ? npudiag::Severity::warning : npudiag::Severity::error,
            std::string(code.meaning), text};
}

}  // namespace

std::string explanation_of(const Rule& rule) {
    const RuleText& text = rule.text;
    return say(text.certain ? "Cause: {cause}\nWhat to do: {advice}\nRole: {role}\n\n{signatures}"
                            : "Likely cause: {cause}\nWhat to do: {advice}\nRole: {role}\n\n{signatures}",
               {{"cause", text.cause.empty() ? say("The log says it.") : say_phrase(text.cause, {}, Form::sentence)},
                {"advice", advice_of(text, {})},
                {"role", Text(role_in_words(text))},
                {"signatures", signatures_in_words(rule)}});
}

std::vector<npudiag::Rule> explain_all(const std::vector<Rule>& rules, std::string_view id) {
    std::vector<npudiag::Rule> all;
    for (const Rule& rule : rules) {
        all.push_back(rule.text.declaration());
        all.back().explanation = say_joined(
            {explanation_of(rule), say("Defined at {file}:{line}", {{"file", rule.file}, {"line", rule.line}})},
            "\n\n");
    }
    const std::string asked = kit::lower_case(id);
    std::optional<npudiag::Rule> by_identifier;
    for (const ErrorCode& code : error_codes()) {
        all.push_back(explain_code(code, rules));
        if (code.identifier.empty() || kit::lower_case(code.identifier) != asked) continue;
        if (by_identifier) {
            by_identifier->explanation = say_joined(
                {by_identifier->explanation, say("It also names {code}", {{"code", describe_code(code.code)}})},
                "\n\n");
        } else {
            by_identifier = all.back();
            by_identifier->id = code.identifier;
        }
    }
    if (by_identifier) all.push_back(std::move(*by_identifier));
    return all;
}

}  // namespace known_issues
