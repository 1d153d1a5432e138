// A block as rules see it.
#pragma once

#include "npudiag/kit/log_blocks.hpp"
#include "rules/rule.hpp"

namespace known_issues {

// A block, ready for many rules to be tried on its words.
class BlockWords {
public:
    explicit BlockWords(const kit::Block& block) : block_(block) {}

    const kit::Block& block() const { return block_; }
    bool has_in_any_case(std::string_view words) const;

private:
    const kit::Block& block_;
    mutable std::string in_lower_case_;  // made at its first use
};

// What any rule that matches in the block may name: op, package and statement.
Facts facts_of_call(const kit::Block& block);
// Those of block_fields() that it has.
Facts facts_of_block(const kit::Block& block, kit::Fate fate);

// For a rule with `block`. Its captures go into `facts`, which holds the block's own.
bool fits_block(const Rule& rule, const kit::Block& block, Facts& facts);
// The same, whatever the block's kind and fate.
bool fits_words(const Rule& rule, const BlockWords& words, Facts& facts);

}  // namespace known_issues
