#include "scan/hints.hpp"

#include <algorithm>

#include "npudiag/kit/text.hpp"
#include "scan/block_facts.hpp"

namespace known_issues {
namespace {

bool fits_stack(const Rule& hint, const kit::Block& block) {
    // A compiler's place is where the source lies, not what the job was doing.
    if (block.kind == kit::BlockKind::diagnostic && !block.stack.empty() && block.stack[0].function.empty())
        return false;
    return std::ranges::any_of(block.stack, [&](const npudiag::Frame& frame) {
        const std::string words = frame.file + " in " + frame.function;
        return std::ranges::any_of(hint.stack, [&](const std::string& part) { return kit::contains(words, part); });
    });
}

// The line that the hint goes by, if the finding would not quote it.
std::string_view unquoted_line(const Rule& hint, const kit::Block& block) {
    const auto has_its_words = [&](const std::string& line) {
        return std::ranges::any_of(hint.parts[0], [&](const Signature& signature) {
            Facts unused;
            return signature.code.empty() && signature.find(line, unused);
        });
    };
    const auto found = std::ranges::find_if(block.lines, has_its_words);
    if (found == block.lines.end() || has_its_words(block.text) || kit::contains(*found, block.text)) return {};
    return std::string_view(*found).substr(0, found->find("[FUNC:"));
}

}  // namespace

void add_hint(const RuleSet& rules, const kit::Block& block, Match& match, Matches& matches) {
    const RuleText& rule = matches.rules.at(match.rule);
    const bool has_only_words = match.is_only_quoted || (rule.warning && rule.cause.empty());
    if (!has_only_words && rule.role != RuleRole::echo) return;
    const kit::Block headline{.text = block.text};
    const BlockWords headline_words(headline);
    const BlockWords all_words(block);
    Facts facts = facts_of_block(block, kit::Fate::ended);
    for (const Rule& hint : rules.hints) {
        // An echo's error comes from the device, later than the call that caused it, so its stack says little.
        if (!hint.stack.empty() && (!has_only_words || !fits_stack(hint, block))) continue;
        const bool takes_general = rule.fallback || (has_only_words && rule.role != RuleRole::echo);
        if (hint.is_general && !takes_general) continue;
        if (!fits_words(hint, hint.is_general ? headline_words : all_words, facts)) continue;
        match.hint = hint.text.id;
        match.hint_facts = std::move(facts);
        if (match.reason.empty()) match.reason = unquoted_line(hint, block);
        matches.rules.try_emplace(hint.text.id, hint.text);
        return;
    }
}

}  // namespace known_issues
