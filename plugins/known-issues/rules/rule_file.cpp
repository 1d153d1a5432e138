#include "rules/rule_file.hpp"

#include <algorithm>
#include <map>

#include "rules/error_codes.hpp"

#include "npudiag/say.hpp"
#include "rules/built_in_packs.hpp"

namespace known_issues {
namespace {

using npudiag::phrase;
using npudiag::say;

// Every finding may have these, so no capture may take their names.
const Words& built_in_facts() {
    static const Words names{"code", "meaning", "block", "role", "devices", "ranks", "pids"};
    return names;
}

bool is_among(std::string_view word, const Words& words) { return std::ranges::find(words, word) != words.end(); }

// A regex gives one for each text that it may contain.
std::vector<Signature> read_signature_unchecked(const YamlNode& node, std::string_view key) {
    const bool is_long_form = node.kind == YamlNode::Kind::map && !node.items.empty() &&
                              is_among(node.items[0]->text, {"regex", "contains", "detector"});
    std::vector<Signature> read;
    if (!is_long_form) {
        read.push_back(parse_signature(text_of(node, key)));
    } else if (node.items[0]->text == "detector") {
        read.push_back(detector_signature(
            text_of(Fields(node, phrase("a detector"), {"detector"}).require("detector"), "detector")));
    } else {
        const Fields fields(node, phrase("a regex signature"), {"regex", "contains"});
        const std::string regex = text_of(fields.require("regex"), "regex");
        const Pattern pattern(regex);
        for (const YamlNode* literal : items_of(fields.require("contains"), "contains"))
            read.push_back(regex_signature(regex, pattern, text_of(*literal, "contains")));
    }
    return read;
}

void check_regexes(const YamlNode& node) {
    const bool is_signature = node.kind == YamlNode::Kind::map && node.items.size() == 4;
    for (std::size_t at = 0; at < node.items.size(); ++at) {
        check_regexes(*node.items[at]);
        if (!is_signature || at % 2 != 0 || node.items[at]->text != "regex") continue;
        try {
            Pattern(node.items[at + 1]->text).check();
        } catch (const SignatureError& error) {
            throw YamlError(node.line, error.what());
        }
    }
}

void add_signatures(const YamlNode& node, std::string_view key, std::vector<Signature>& signatures) {
    try {
        std::vector<Signature> read = read_signature_unchecked(node, key);
        const Signature& signature = read.front();
        for (const std::string& name : signature.capture_names()) {
            if (is_among(name, built_in_facts()))
                throw SignatureError(
                    say("'{name}' is a built-in fact; give the capture another name", {{"name", name}}));
        }
        if ((key == "unless" || key == "facts") && signature.literal.empty())
            throw SignatureError(say("'{name}' takes text and regex signatures only", {{"name", key}}));
        if (key == "facts" && signature.capture_names().empty())
            throw SignatureError(phrase("a signature under 'facts' needs a capture, such as {name}"));
        std::ranges::move(read, std::back_inserter(signatures));
    } catch (const SignatureError& error) {
        throw YamlError(node.line, error.what());
    }
}

std::vector<Signature> read_signatures(const std::vector<const YamlNode*>& nodes, std::string_view key) {
    std::vector<Signature> signatures;
    signatures.reserve(nodes.size());
    for (const YamlNode* node : nodes) add_signatures(*node, key, signatures);
    return signatures;
}

std::vector<std::vector<Signature>> one_part(const std::vector<const YamlNode*>& nodes) {
    std::vector<std::vector<Signature>> parts;
    parts.push_back(read_signatures(nodes, "match"));
    return parts;
}

std::vector<std::vector<Signature>> read_parts(const Fields& fields) {
    const YamlNode* all = fields.find("all");
    if (all == nullptr && fields.find("block") != nullptr) return one_part(fields.items("match"));
    if (all == nullptr) return one_part(items_of(fields.require("match"), "match"));
    if (fields.find("match") != nullptr) throw YamlError(all->line, phrase("a rule has 'match' or 'all', not both"));
    std::vector<std::vector<Signature>> parts;
    for (const YamlNode* part : items_of(*all, "all")) parts.push_back(read_signatures(items_of(*part, "all"), "all"));
    return parts;
}

Facts read_facts(const YamlNode& node, const char* what, const Words& known) {
    const Fields fields(node, what, known);
    Facts facts;
    for (const std::string& name : fields.keys()) facts.emplace(name, text_of(fields.require(name), name));
    return facts;
}

// What a phrase may name.
Words fact_names(const Rule& rule) {
    Words names{"code", "meaning", "block", "framework", "package", "statement"};
    const auto add = [&](const std::vector<Signature>& signatures) {
        for (const Signature& signature : signatures) {
            for (const std::string& name : signature.capture_names()) {
                if (!is_among(name, names)) names.push_back(name);
            }
        }
    };
    if (!rule.blocks.empty() || rule.is_hint) std::ranges::copy(block_fields(), std::back_inserter(names));
    std::for_each(rule.parts.begin(), rule.parts.end(), add);
    add(rule.facts);
    return names;
}

// A text, or a map of it in English and Chinese.
Phrase read_words(const YamlNode& node, std::string_view key) {
    if (node.kind != YamlNode::Kind::map || node.items.empty() || !is_among(node.items[0]->text, {"en", "zh"}))
        return {text_of(node, key)};
    const Fields languages(node, phrase("a text in two languages"), {"en", "zh"});
    Phrase words{text_of(languages.require("en"), "en")};
    if (const YamlNode* chinese = languages.find("zh")) {
        words.chinese = text_of(*chinese, "zh");
        if (npudiag::argument_names(words.chinese) != npudiag::argument_names(words.text))
            throw YamlError(chinese->line, phrase("'zh' must name the same facts in braces as 'en'"));
    }
    return words;
}

Phrase on_one_line(Phrase words) {
    for (std::string* text : {&words.text, &words.chinese}) std::ranges::replace(*text, '\n', ' ');
    return words;
}

Phrase read_phrase(const YamlNode& node, std::string_view key, const Words& known) {
    Phrase phrase;
    if (node.kind == YamlNode::Kind::map && !node.items.empty() && is_among(node.items[0]->text, {"when", "text"})) {
        const Fields fields(node, npudiag::phrase("a text with a condition"), {"when", "text"});
        phrase = read_words(fields.require("text"), "text");
        phrase.when = read_facts(fields.require("when"), "'when'", known);
    } else {
        phrase = read_words(node, key);
    }
    for (const std::string& name : placeholders(phrase.text)) {
        if (!is_among(name, known))
            throw YamlError(node.line,
                            with_suggestion(say("no signature captures '{name}'", {{"name", name}}), name, known));
    }
    return phrase;
}

Phrases read_phrases(const Fields& fields, std::string_view key, const Words& known) {
    Phrases phrases;
    for (const YamlNode* node : fields.items(key)) phrases.push_back(read_phrase(*node, key, known));
    return phrases;
}

// A cause and a fix must always be there, so the last phrase stands in with its names spelt out.
Phrases read_required_phrases(const Fields& fields, std::string_view key, const Words& known) {
    fields.require(key);
    Phrases phrases = read_phrases(fields, key, known);
    if (usable_phrase(phrases, {}) == nullptr)
        phrases.push_back({phrases.back().text, {}, phrases.back().chinese, true});
    return phrases;
}

std::vector<std::string> read_codes(const Fields& fields, const Rule& rule) {
    std::vector<std::string> codes;
    for (const std::vector<Signature>& part : rule.parts) {
        for (const Signature& signature : part) {
            if (!signature.code.empty()) codes.push_back(signature.code);
        }
    }
    for (const YamlNode* node : fields.items("codes")) {
        codes.push_back(text_of(*node, "codes"));
        if (!is_numeric_code(codes.back()) && !is_e_code(codes.back()))
            throw YamlError(node->line,
                            say("'{code}' is no error code; write six digits (507035) or an E code (EZ1001)",
                                {{"code", codes.back()}}));
    }
    return codes;
}

std::vector<Example> read_examples(const YamlNode& node, const Words& known) {
    const Fields fields(node, "'examples'", {"match", "no_match"});
    std::vector<Example> examples;
    for (const YamlNode* item : fields.items("match")) {
        if (item->kind == YamlNode::Kind::map && !item->items.empty() &&
            is_among(item->items[0]->text, {"text", "facts", "also"})) {
            const Fields keys(*item, phrase("an example with facts"), {"text", "facts", "also"});
            Example example{.text = text_of(keys.require("text"), "text"), .line = item->line};
            if (const YamlNode* facts = keys.find("facts")) example.facts = read_facts(*facts, "'facts'", known);
            for (const YamlNode* id : keys.items("also")) example.also.push_back(text_of(*id, "also"));
            examples.push_back(std::move(example));
        } else {
            examples.push_back({.text = text_of(*item, "match"), .line = item->line});
        }
    }
    for (const YamlNode* item : fields.items("no_match"))
        examples.push_back({.text = text_of(*item, "no_match"), .must_match = false, .line = item->line});
    return examples;
}

std::string read_id(const YamlNode& node) {
    std::string id = text_of(node, "id");
    if (id.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") != std::string::npos)
        throw YamlError(node.line, say("the id '{id}' may hold only letters, digits, '-' and '_'", {{"id", id}}));
    if (is_among(id, {"damaged-input", "missing-input"}) || id.starts_with("rule-example"))
        throw YamlError(node.line, say("the id '{id}' is npudiag's own", {{"id", id}}));
    return id;
}

void read_role(const Fields& fields, RuleText& text) {
    text.role = *role_named(choice_of(fields.require("role"), "role", role_names()));
    if (const YamlNode* severity = fields.find("severity")) {
        text.warning = choice_of(*severity, "severity", {"error", "warning"}) == "warning";
        if (text.role != RuleRole::root)
            throw YamlError(severity->line,
                            phrase("only a root has a 'severity'; the other roles decide it themselves"));
    }
    for (const YamlNode* node : fields.items("look_at"))
        text.look_at.push_back(choice_of(*node, "look_at", {"code", "setup", "hardware", "peer"}));
    text.certain = fields.flag("certain");
}

// The other traits have keys of their own, or are not a rule's to give.
void read_traits(const Fields& fields, RuleText& text) {
    for (const YamlNode* node : fields.items("traits")) {
        const std::string name =
            choice_of(*node, "traits",
                      {"timeout", "connect_wait", "aicpu_fault", "reports_kernel_fault", "device_failed", "device_gone",
                       "device_refused", "network_failed", "port_down", "long_wait", "killed", "segfault", "bus_error",
                       "io_failed", "version_clash"});
        text.traits.insert(kit::trait_named(name).value_or(kit::Trait::timeout));
    }
    if (text.certain) text.traits.insert(kit::Trait::certain);
    if (fields.flag("stops_kernel")) text.traits.insert(kit::Trait::stops_kernel);
    if (text.role == RuleRole::root && !text.look_at.empty() && text.look_at[0] == "hardware")
        text.traits.insert(kit::Trait::hardware);
}

// Where to look says what to do, unless the fault may as well be a peer's or the hardware's.
kit::NextStep step_for(const std::vector<std::string>& look_at) {
    using kit::NextStep;
    if (look_at == std::vector<std::string>{"hardware"}) return NextStep::check_machine;
    const auto is_the_users = [](const std::string& place) { return place == "code" || place == "setup"; };
    if (look_at.empty() || !std::ranges::all_of(look_at, is_the_users)) return NextStep::collect_more;
    return look_at[0] == "code" ? NextStep::fix_code : NextStep::fix_setup;
}

StepChoice read_step_choice(const YamlNode& node, const Words& known) {
    const auto action_of = [](const YamlNode& name) {
        const Words actions{"fix-code", "fix-setup", "retry", "check-machine", "collect-more"};
        return kit::next_step_named(choice_of(name, "next_step", actions)).value_or(kit::NextStep::collect_more);
    };
    if (node.kind != YamlNode::Kind::map) return {action_of(node)};
    const Fields fields(node, phrase("a next step with a condition"), {"when", "without", "action"});
    StepChoice choice{action_of(fields.require("action"))};
    if (const YamlNode* without = fields.find("without")) choice.without = choice_of(*without, "without", known);
    if (const YamlNode* when = fields.find("when")) {
        const Fields conditions(*when, "'when'", known);
        for (const std::string& fact : conditions.keys()) {
            for (const YamlNode* value : conditions.items(fact)) choice.when[fact].push_back(text_of(*value, fact));
        }
    }
    return choice;
}

bool read_errors_only(const Fields& fields, bool otherwise) {
    const YamlNode* level = fields.find("plog_level");
    return level != nullptr ? choice_of(*level, "plog_level", {"error", "any"}) == "error" : otherwise;
}

void read_supersedes(const Fields& fields, Rule& rule) {
    for (const YamlNode* node : fields.items("supersedes")) {
        if (rule.parts.size() > 1) throw YamlError(node->line, phrase("a rule with 'all' cannot supersede another"));
        rule.text.supersedes.push_back(text_of(*node, "supersedes"));
    }
}

void read_block(const Fields& fields, Rule& rule) {
    for (const YamlNode* node : fields.items("block")) {
        if (rule.parts.size() > 1) throw YamlError(node->line, phrase("a rule with 'all' cannot have a 'block'"));
        const auto kind = std::ranges::find(block_names(), choice_of(*node, "block", block_names()));
        rule.blocks.insert(static_cast<kit::BlockKind>(kind - block_names().begin()));
    }
    const YamlNode* where = fields.find("where");
    if (where == nullptr) return;
    if (rule.blocks.empty() && !rule.is_hint) throw YamlError(where->line, phrase("'where' needs a 'block'"));
    const Fields conditions(*where, "'where'", block_fields());
    for (const std::string& field : conditions.keys()) {
        for (const YamlNode* value : conditions.items(field))
            rule.where[field].push_back(field == "fate" ? choice_of(*value, field, fate_names())
                                                        : text_of(*value, field));
    }
}

Rule read_rule(const YamlNode& node, const std::string& file, bool errors_only) {
    const Fields fields(
        node, phrase("a rule"),
        {"id",        "role",       "summary",    "match",   "all",     "unless",   "facts",        "codes",
         "message",   "cause",      "fix",        "look_at", "certain", "severity", "stops_kernel", "traits",
         "next_step", "supersedes", "plog_level", "block",   "where",   "examples"});
    Rule rule{.file = file, .line = node.line};
    RuleText& text = rule.text;
    text.id = read_id(fields.require("id"));
    read_role(fields, text);
    read_traits(fields, text);
    rule.parts = read_parts(fields);
    rule.unless = read_signatures(fields.items("unless"), "unless");
    rule.facts = read_signatures(fields.items("facts"), "facts");
    rule.errors_only = read_errors_only(fields, errors_only || text.role == RuleRole::echo);
    read_supersedes(fields, rule);
    read_block(fields, rule);
    text.parts = rule.parts.size();
    text.fallback = !rule.parts[0].empty() && rule.parts[0][0].detector == Detector::any_other_code;
    text.codes = read_codes(fields, rule);

    const Words known = fact_names(rule);
    for (const YamlNode* step : fields.items("next_step")) text.next_step.push_back(read_step_choice(*step, known));
    text.next_step.push_back({step_for(text.look_at)});
    text.message = read_phrases(fields, "message", known);
    // A block says itself what happened.
    if (rule.blocks.empty() || fields.find("cause") != nullptr || fields.find("summary") == nullptr)
        text.cause = read_required_phrases(fields, "cause", known);
    text.fix = read_required_phrases(fields, "fix", known);
    const YamlNode* summary = fields.find("summary");
    text.summary = on_one_line(summary != nullptr ? read_words(*summary, "summary") : *usable_phrase(text.cause, {}));
    if (const YamlNode* examples = fields.find("examples")) rule.examples = read_examples(*examples, known);

    return rule;
}

Rule read_hint(const YamlNode& node, const std::string& file) {
    const Fields fields(node, phrase("a hint"),
                        {"id", "match", "where", "stack", "general", "unless", "facts", "cause", "fix", "example"});
    Rule hint{.is_hint = true, .file = file, .line = node.line};
    RuleText& text = hint.text;
    text.id = read_id(fields.require("id"));
    text.role = RuleRole::either;
    if (fields.find("where") == nullptr && fields.find("stack") == nullptr) fields.require("match");
    for (const YamlNode* part : fields.items("stack")) hint.stack.push_back(text_of(*part, "stack"));
    hint.is_general = fields.flag("general");
    hint.parts = one_part(fields.items("match"));
    hint.unless = read_signatures(fields.items("unless"), "unless");
    hint.facts = read_signatures(fields.items("facts"), "facts");
    read_block(fields, hint);
    const Words known = fact_names(hint);
    text.cause = read_required_phrases(fields, "cause", known);
    text.fix = read_required_phrases(fields, "fix", known);
    text.summary = on_one_line(*usable_phrase(text.cause, {}));
    for (const YamlNode* example : fields.items("example"))
        hint.examples.push_back({.text = text_of(*example, "example"), .line = example->line});
    return hint;
}

}  // namespace

std::vector<Rule> parse_rule_file(std::string_view content, const std::string& file, std::uint64_t most_bytes,
                                  Examples examples) {
    std::optional<YamlNode> tree = built_in_tree(content, examples);
    if (!tree) {
        tree = npudiag::kit::parse_yaml(content, most_bytes, "max-pack-size");
        // Those of the bundled packs are checked by a test, as compiling them would take a sixth of a small run.
        check_regexes(*tree);
    }
    const std::vector<YamlNode::Pointer>& documents = tree->items;
    if (documents.size() > 1)
        throw YamlError(documents[1]->line, phrase("a second YAML document starts here; give it a file of its own"));
    if (documents.empty() || documents[0]->kind == YamlNode::Kind::nothing)
        throw YamlError(1, phrase("it holds no rules; start it with 'rules:'"));
    std::vector<Rule> rules;
    const Fields pack(*documents[0], phrase("a rule file"), {"rules", "hints", "plog_level"});
    if (pack.find("hints") == nullptr) pack.require("rules");
    rules.reserve(pack.items("rules").size() + pack.items("hints").size());
    for (const YamlNode* node : pack.items("rules"))
        rules.push_back(read_rule(*node, file, read_errors_only(pack, false)));
    for (const YamlNode* node : pack.items("hints")) rules.push_back(read_hint(*node, file));
    std::map<std::string_view, std::uint64_t> lines;
    for (const Rule& rule : rules) {
        const auto [first, is_new] = lines.emplace(rule.text.id, rule.line);
        if (!is_new)
            throw YamlError(rule.line, say("the id '{id}' is taken at line {line}",
                                           {{"id", first->first}, {"line", first->second}}));
    }
    return rules;
}

}  // namespace known_issues
