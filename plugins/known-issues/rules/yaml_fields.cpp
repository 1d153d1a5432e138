#include "rules/yaml_fields.hpp"

#include <algorithm>

#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"

namespace known_issues {

using npudiag::phrase;
using npudiag::say;
using npudiag::Text;

namespace kit = npudiag::kit;

std::string with_suggestion(const std::string& mistake, std::string_view word, const Words& words) {
    const std::vector<std::string> choices(words.begin(), words.end());
    const std::vector<std::string> near = kit::nearest(word, choices);
    if (!near.empty()) return say("{start}; did you mean '{near}'?", {{"start", Text(mistake)}, {"near", near[0]}});
    if (choices.empty()) return mistake;
    return say("{start}; the choices are {choices}", {{"start", Text(mistake)}, {"choices", kit::join(choices, ", ")}});
}

std::string text_of(const YamlNode& node, std::string_view key) {
    if (node.kind == YamlNode::Kind::list || node.kind == YamlNode::Kind::map)
        throw YamlError(
            node.line,
            say("'{name}' needs text here; put text that holds ': ' or starts with a bracket in single quotes",
                {{"name", key}}));
    if (kit::trim(node.text).empty()) throw YamlError(node.line, say("'{name}' is empty", {{"name", key}}));
    return node.text.substr(0, node.text.find_last_not_of('\n') + 1);
}

std::string choice_of(const YamlNode& node, std::string_view key, const Words& choices) {
    std::string word = text_of(node, key);
    if (std::find(choices.begin(), choices.end(), word) == choices.end())
        throw YamlError(node.line, with_suggestion(say("'{name}' cannot be '{word}'", {{"name", key}, {"word", word}}),
                                                   word, choices));
    return word;
}

std::vector<const YamlNode*> items_of(const YamlNode& node, std::string_view key) {
    if (node.kind != YamlNode::Kind::list) return {&node};
    if (node.items.empty()) throw YamlError(node.line, say("'{name}' is empty", {{"name", key}}));
    std::vector<const YamlNode*> items;
    items.reserve(node.items.size());
    for (const YamlNode::Pointer& item : node.items) items.push_back(item.get());
    return items;
}

Fields::Fields(const YamlNode& node, const char* what, const Words& keys) : node_(node), what_(what) {
    if (node.kind != YamlNode::Kind::map)
        throw YamlError(
            node.line, say("{what} must be a map, as in '{name}: ...'", {{"what", Text(what_)}, {"name", keys.at(0)}}));
    for (std::size_t at = 0; at + 1 < node.items.size(); at += 2) {
        const YamlNode& key = *node.items[at];
        const std::string name = text_of(key, phrase("a key"));
        if (std::find(keys.begin(), keys.end(), name) == keys.end())
            throw YamlError(key.line,
                            with_suggestion(say("{what} has no key '{name}'", {{"what", Text(what_)}, {"name", name}}),
                                            name, keys));
        bool is_repeat = false;
        for (std::size_t earlier = 0; earlier < at; earlier += 2)
            is_repeat = is_repeat || node.items[earlier]->text == key.text;
        if (is_repeat) throw YamlError(key.line, say("'{name}' is given twice", {{"name", name}}));
        // An empty value has the position of whatever follows it, so the key's line is the one to name.
        if (node.items[at + 1]->kind == YamlNode::Kind::nothing)
            throw YamlError(key.line, say("'{name}' is empty", {{"name", name}}));
    }
}

const YamlNode* Fields::find(std::string_view key) const {
    for (std::size_t at = 0; at + 1 < node_.items.size(); at += 2) {
        if (node_.items[at]->text == key) return node_.items[at + 1].get();
    }
    return nullptr;
}

const YamlNode& Fields::require(std::string_view key) const {
    const YamlNode* value = find(key);
    if (value == nullptr)
        throw YamlError(node_.line, say("{what} needs '{name}'", {{"what", Text(what_)}, {"name", key}}));
    return *value;
}

std::vector<const YamlNode*> Fields::items(std::string_view key) const {
    const YamlNode* value = find(key);
    return value != nullptr ? items_of(*value, key) : std::vector<const YamlNode*>();
}

bool Fields::flag(std::string_view key) const {
    const YamlNode* value = find(key);
    if (value == nullptr) return false;
    // YAML also spells them True and TRUE.
    YamlNode folded = *value;
    folded.text = npudiag::kit::lower_case(folded.text);
    return choice_of(folded, key, {"true", "false"}) == "true";
}

std::vector<std::string> Fields::keys() const {
    std::vector<std::string> names;
    for (std::size_t at = 0; at + 1 < node_.items.size(); at += 2) names.push_back(node_.items[at]->text);
    return names;
}

}  // namespace known_issues
