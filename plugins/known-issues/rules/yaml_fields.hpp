// Reading YAML nodes as the type that a key needs. Each refusal is a YamlError that says what to write.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "npudiag/kit/yaml.hpp"

namespace known_issues {

using npudiag::kit::YamlError;
using npudiag::kit::YamlNode;

using Words = std::vector<std::string_view>;

// Adds the nearest of the words to the mistake, or else all of them.
std::string with_suggestion(const std::string& mistake, std::string_view word, const Words& words);

// Trimmed of the line end that a block leaves, and not empty.
std::string text_of(const YamlNode& node, std::string_view key);
std::string choice_of(const YamlNode& node, std::string_view key, const Words& choices);
// The items of a list, or else the node alone.
std::vector<const YamlNode*> items_of(const YamlNode& node, std::string_view key);

// A map whose keys are all known, each once.
class Fields {
public:
    // `what` names it in messages: "a rule".
    Fields(const YamlNode& node, const char* what, const Words& keys);

    const YamlNode* find(std::string_view key) const;
    const YamlNode& require(std::string_view key) const;
    // Empty or false if the key is absent.
    std::vector<const YamlNode*> items(std::string_view key) const;
    bool flag(std::string_view key) const;
    std::vector<std::string> keys() const;

private:
    const YamlNode& node_;
    const char* what_;
};

}  // namespace known_issues
