// From the text of a rule pack to rules. docs/rules.md describes the language.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rules/built_in_packs.hpp"
#include "rules/rule.hpp"
#include "rules/yaml_fields.hpp"

namespace known_issues {

// `file` is only kept in the rules, for messages. Throws YamlError.
std::vector<Rule> parse_rule_file(std::string_view content, const std::string& file, std::uint64_t most_bytes,
                                  Examples examples = Examples::all);

}  // namespace known_issues
