// A rule, in two halves: what a scan looks for, and what a report says once it has matched.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "npudiag/finding.hpp"
#include "npudiag/kit/event.hpp"
#include "npudiag/kit/log_blocks.hpp"
#include "rules/signature.hpp"

namespace known_issues {

namespace kit = npudiag::kit;

// In the order of the report.
enum class RuleRole : std::uint8_t { root, either, victim, echo, note };

const std::vector<std::string_view>& role_names();
std::string_view role_name(RuleRole role);
std::optional<RuleRole> role_named(std::string_view name);

// In the order of kit::BlockKind and kit::Fate.
const std::vector<std::string_view>& block_names();
const std::vector<std::string_view>& fate_names();
// The facts that a rule with `block` has without capturing them.
const std::vector<std::string_view>& block_fields();

npudiag::Json facts_to_json(const Facts& facts);
Facts facts_from_json(const npudiag::Json& json);
std::vector<std::string> texts_from_json(const npudiag::Json& list);

// One way to put a text. It is used if its {facts} are known and `when` holds.
struct Phrase {
    std::string text{};
    Facts when{};
    std::string chinese{};      // from the pack; the catalogue has that of the bundled ones
    bool is_spelt_out = false;  // it needs no facts, and shows each as <name>
};
// The first that can be used counts.
using Phrases = std::vector<Phrase>;

// The names in braces.
std::vector<std::string> placeholders(std::string_view text);
// nullptr if none can be used.
const Phrase* usable_phrase(const Phrases& phrases, const Facts& facts);
// Empty if none can be used.
std::string fill_in(const Phrases& phrases, const Facts& facts);

// A pack's author may end a text with a full stop or not.
std::string_view without_full_stop(std::string_view text);
enum class Form : std::uint8_t { bare, sentence, first_sentence };
// As fill_in, for a report.
npudiag::Text say_phrase(const Phrases& phrases, const Facts& facts, Form form);

// What a restart script should do. It holds if each fact of `when` has one of its values, and `without` is unknown.
struct StepChoice {
    kit::NextStep action = kit::NextStep::collect_more;
    std::map<std::string, std::vector<std::string>> when{};
    std::string without{};
};
// The first that holds.
kit::NextStep choose_step(const std::vector<StepChoice>& choices, const Facts& facts);

// All that conclude needs. A scan stores it, as a merge may run where the rule's file is absent.
struct RuleText {
    std::string id{};
    RuleRole role = RuleRole::root;
    bool warning = false;   // a root that does not fail the run
    bool certain = false;   // the matched line itself states the cause
    bool fallback = false;  // it counts only in a process where nothing else does
    std::size_t parts = 1;  // how many groups of signatures must each match
    std::vector<std::string> look_at{};
    std::vector<std::string> codes{};  // for the fact `code`, in order of preference
    Phrase summary{};
    Phrases message{};
    Phrases cause{};
    Phrases fix{};
    std::string explanation{};  // made only for a rule that is stored or explained
    // For the scan only.
    std::set<kit::Trait> traits{};
    std::vector<std::string> supersedes{};
    std::vector<StepChoice> next_step{};

    // It tells of a failure of the process's own.
    bool is_fault() const { return role == RuleRole::either || (role == RuleRole::root && !warning); }
    // One match shows that something failed, in the process or in another.
    bool tells_of_failure() const { return role != RuleRole::note && !warning && parts == 1; }
    npudiag::Text summary_in(Form form) const;
    npudiag::Rule declaration() const;

    npudiag::Json to_json() const;
    static RuleText from_json(const npudiag::Json& json);
};

struct Example {
    std::string text{};
    bool must_match = true;
    Facts facts{};
    std::vector<std::string> also{};  // other rules that may match it
    std::uint64_t line = 0;
};

struct Rule {
    RuleText text{};
    std::vector<std::vector<Signature>> parts{};  // each part needs one of its signatures, in any file
    std::vector<Signature> unless{};
    std::vector<Signature> facts{};  // captures from lines nearby
    bool errors_only = false;        // in a plog, it matches only at level ERROR
    // If it has any, it is tried on whole blocks of these kinds, and not on lines.
    std::set<kit::BlockKind> blocks{};
    std::map<std::string, std::vector<std::string>> where{};  // a field, and the values of which it must have one
    bool is_hint = false;
    bool is_general = false;           // of a hint: its words are common, so it is no match for a rule's own advice
    std::vector<std::string> stack{};  // of a hint: one must be in a frame's "FILE in FUNCTION"
    bool is_disabled = false;          // what it matches is not reported, by any rule
    std::vector<Example> examples{};
    std::string file{};
    std::uint64_t line = 0;
};

}  // namespace known_issues
