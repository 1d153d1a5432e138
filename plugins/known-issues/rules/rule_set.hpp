// The rules of one run, from all packs.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "rules/built_in_packs.hpp"
#include "rules/rule.hpp"

namespace known_issues {

struct RuleSources {
    std::vector<std::string> data_folders{};  // their rules/ and codes/ are read, if they are there
    std::vector<std::string> paths{};         // files and folders that the user named
    std::vector<std::string> disabled{};
    std::uint64_t most_bytes = 0;  // of one pack
    Examples examples = Examples::all;
};

struct RuleSet {
    std::vector<Rule> rules{};
    // The codes that some rule matches by, a disabled one included: turning a rule off must not bring its code back
    // as an unclassified one.
    std::set<std::string, std::less<>> claimed_codes{};
    std::vector<Rule> hints{};

    // A later rule replaces an earlier one of the same id.
    static RuleSet of(std::vector<Rule> rules, const std::vector<std::string>& disabled = {});
};

// It loads the error codes too. Throws npudiag::UsageError, which names file, line and cause.
RuleSet load_rules(const RuleSources& sources);

}  // namespace known_issues
