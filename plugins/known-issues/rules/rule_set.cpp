#include "rules/rule_set.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "npudiag/kit/text.hpp"
#include "npudiag/run.hpp"
#include "npudiag/say.hpp"
#include "rules/data_files.hpp"
#include "rules/error_codes.hpp"
#include "rules/rule_file.hpp"
#include "rules/yaml_fields.hpp"

namespace known_issues {

namespace kit = npudiag::kit;
using npudiag::phrase;
using npudiag::say;
using npudiag::Text;
using npudiag::UsageError;

namespace {

std::vector<std::string> find_packs(const RuleSources& sources) {
    const std::vector<std::string> endings{".yaml", ".yml"};
    std::vector<std::string> packs = installed_files(sources.data_folders, "rules", endings);
    for (const std::string& path : sources.paths) {
        const std::vector<std::string> named = is_folder(path) ? files_in(path, endings) : std::vector{path};
        if (named.empty()) throw UsageError(say("{path}: the folder holds no .yaml or .yml file", {{"path", path}}));
        packs.insert(packs.end(), named.begin(), named.end());
    }
    return packs;
}

std::vector<Rule> load_pack(const std::string& path, std::uint64_t most_bytes, Examples examples) {
    const std::string content = read_data_file(path, phrase("rule file"), most_bytes);
    if (content.size() > most_bytes)
        throw UsageError(say("{path}: the rule file is larger than {size}; raise max-pack-size",
                             {{"path", path}, {"size", kit::size_in_words(most_bytes)}}));
    try {
        return parse_rule_file(content, path, most_bytes, examples);
    } catch (const YamlError& error) {
        throw UsageError(
            say("{path}:{line}: {cause}", {{"path", path}, {"line", error.line}, {"cause", Text(error.what())}}));
    }
}

void disable_rule(const std::string& id, const std::vector<std::string>& ids, std::vector<Rule>& rules) {
    if (std::find(ids.begin(), ids.end(), id) == ids.end()) {
        const std::vector<std::string> near = kit::nearest(id, ids);
        throw UsageError(
            with_suggestion(say("--disable: there is no rule '{id}'", {{"id", id}}), id, {near.begin(), near.end()}));
    }
    std::ranges::find(rules, id, [](const Rule& rule) { return rule.text.id; })->is_disabled = true;
}

using Positions = std::map<std::string, std::size_t>;

// Rules in a circle would drop one another, and the log would pass as clean.
bool supersedes_itself(const Rule& rule, const std::vector<Rule>& rules, const Positions& positions) {
    std::set<std::string> reached;
    for (std::vector<std::string> next = rule.text.supersedes; !next.empty();) {
        const auto position = positions.find(next.back());
        next.pop_back();
        if (position == positions.end() || !reached.insert(position->first).second) continue;
        const std::vector<std::string>& more = rules[position->second].text.supersedes;
        next.insert(next.end(), more.begin(), more.end());
    }
    return reached.contains(rule.text.id);
}

void check_supersedes(const std::vector<Rule>& rules, const Positions& positions, const std::vector<std::string>& ids) {
    for (const Rule& rule : rules) {
        for (const std::string& id : rule.text.supersedes) {
            if (positions.contains(id)) continue;
            const std::vector<std::string> near = kit::nearest(id, ids);
            throw UsageError(with_suggestion(say("{file}:{line}: there is no rule '{id}' to supersede",
                                                 {{"file", rule.file}, {"line", rule.line}, {"id", id}}),
                                             id, {near.begin(), near.end()}));
        }
        if (supersedes_itself(rule, rules, positions))
            throw UsageError(say("{file}:{line}: the rule '{id}' supersedes itself, directly or through others",
                                 {{"file", rule.file}, {"line", rule.line}, {"id", rule.text.id}}));
    }
}

}  // namespace

RuleSet RuleSet::of(std::vector<Rule> rules, const std::vector<std::string>& disabled) {
    RuleSet set;
    std::vector<std::string> ids;
    Positions positions;
    for (Rule& rule : rules) {
        const auto [position, is_new] = positions.emplace(rule.text.id, ids.size());
        if (is_new) ids.push_back(rule.text.id);
        if (&rules[position->second] != &rule) rules[position->second] = std::move(rule);
    }
    rules.resize(ids.size());
    set.rules = std::move(rules);
    for (const Rule& rule : set.rules) {
        // One part of several proves nothing alone.
        if (rule.parts.size() > 1 || !rule.blocks.empty() || rule.is_hint) continue;
        for (const Signature& signature : rule.parts[0]) {
            if (!signature.code.empty()) set.claimed_codes.insert(signature.code);
        }
    }
    check_supersedes(set.rules, positions, ids);
    for (const std::string& id : disabled) disable_rule(id, ids, set.rules);
    set.hints.reserve(set.rules.size());
    for (Rule& rule : set.rules) {
        if (rule.is_hint && !rule.is_disabled) set.hints.push_back(std::move(rule));
    }
    std::erase_if(set.rules, [](const Rule& rule) { return rule.is_hint; });
    return set;
}

RuleSet load_rules(const RuleSources& sources) {
    load_error_codes(sources.data_folders);
    // Room that is not used costs nothing, but growing would touch each page several times.
    constexpr std::size_t ample_rules = 2048;
    std::vector<Rule> rules;
    rules.reserve(ample_rules);
    for (const std::string& pack : find_packs(sources)) {
        std::vector<Rule> more = load_pack(pack, sources.most_bytes, sources.examples);
        std::move(more.begin(), more.end(), std::back_inserter(rules));
    }
    return RuleSet::of(std::move(rules), sources.disabled);
}

}  // namespace known_issues
