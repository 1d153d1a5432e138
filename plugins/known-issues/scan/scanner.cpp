#include "scan/scanner.hpp"

#include <algorithm>
#include <utility>

#include "npudiag/kit/aicore_line.hpp"
#include "rules/error_codes.hpp"
#include "scan/error_text.hpp"
#include "scan/superseded.hpp"

namespace known_issues {
namespace {

// aicerr-collector explains these. Here they only show what else in the process is a consequence, where that does not
// run.
bool is_aicore_line(std::string_view text) {
    const kit::AicoreLine kind = kit::aicore_line_of(text);
    return kind != kit::AicoreLine::none && kind != kit::AicoreLine::fusion_task;
}

bool is_excluded(const Rule& rule, const kit::Message& message, std::string_view text) {
    // The runtime logs some failures that it recovers from as mere warnings.
    const bool is_below_error = message.level != kit::LogLevel::none && message.level != kit::LogLevel::error;
    if (rule.errors_only && is_below_error) return true;
    return std::any_of(rule.unless.begin(), rule.unless.end(), [&](const Signature& signature) {
        Facts unused;
        return signature.find(text, unused).has_value();
    });
}

// The tables' other codes are there for `explain`.
bool has_searched_shape(std::string_view code) { return is_numeric_code(code) || is_e_code(code); }

}  // namespace

Scanner::Scanner(const RuleSet& rules, std::vector<Pattern> ignored) : rules_(rules), ignored_(std::move(ignored)) {
    constexpr std::size_t ample_literals = 4096;
    query_.literals.reserve(ample_literals);
    literal_positions_.reserve(ample_literals);
    for (const Rule& rule : rules.rules) {
        if (!rule.blocks.empty()) continue;
        for (std::size_t part = 0; part < rule.parts.size(); ++part) {
            for (const Signature& signature : rule.parts[part]) add_signature({&rule, part}, signature);
        }
        for (const Signature& signature : rule.facts)
            trigger_for(signature.literal).captures.push_back({{&rule}, &signature});
        for (const std::string& code : rule.text.codes) {
            targets_of_code_.try_emplace(code);
            watch_code(code);
        }
    }
    for (const std::string& literal : kit::aicore_line_literals()) trigger_for(literal).aicore = true;
    watch_other_errors();
    query_.floods = {[this](std::uint32_t literal) {
                         const Trigger& trigger = triggers_[literal];
                         return !trigger.signatures.empty() || trigger.aicore || trigger.debugger;
                     },
                     // --ignore may tell lines apart by their numbers.
                     [this] { return !failures_.has_counted_an_episode() && ignored_.empty(); }};
}

// Their many short literals would double the time of the search. In a plog they count at level ERROR only, so it
// is quicker to look at each such line, and at those that continue it.
void Scanner::watch_other_errors() {
    trigger_for("[ERROR] ");
    query_.wants_next = [](const kit::Message& message) { return message.level == kit::LogLevel::error; };
    const std::size_t searched_everywhere = query_.literals.size();
    for (const ErrorCode& row : error_codes()) {
        if (has_searched_shape(row.code)) watch_code(row.code);
    }
    for (const std::string_view carrier : console_carriers) trigger_for(std::string(carrier)).codes = true;
    kit::BlockReader::add_to(query_);
    for (const std::string& literal : query_.console_literals) trigger_for(literal);
    query_.console_literals.assign(query_.literals.begin() + static_cast<std::ptrdiff_t>(searched_everywhere),
                                   query_.literals.end());
    query_.literals.resize(searched_everywhere);
}

Scanner::Trigger& Scanner::trigger_for(const std::string& literal) {
    const auto [position, is_new] = literal_positions_.try_emplace(literal, triggers_.size());
    if (is_new) {
        query_.literals.push_back(literal);
        triggers_.emplace_back();
    }
    return triggers_[position->second];
}

void Scanner::add_signature(Target target, const Signature& signature) {
    if (!signature.literal.empty()) {
        trigger_for(signature.literal).signatures.push_back({target, &signature});
    } else if (!signature.code.empty()) {
        targets_of_code_[signature.code].push_back(target);
    } else {
        targets_of_detector_[signature.detector].push_back(target);
        if (signature.detector != Detector::outside_kill && signature.detector != Detector::any_other_code) {
            for (const std::string& literal : DebuggerSession::literals()) trigger_for(literal).debugger = true;
        }
    }
}

void Scanner::watch_code(std::string_view code) {
    // A table's neighbours mostly have the same literals.
    const std::string_view stem = carried_stem(code);
    if (std::exchange(last_stem_, stem) == stem) return;
    for (const std::string& literal : carrier_literals(code)) trigger_for(literal).codes = true;
}

bool Scanner::is_ignored(const kit::Message& message) const {
    return std::any_of(ignored_.begin(), ignored_.end(), [&](const Pattern& pattern) {
        return pattern.found_in(message.text) || pattern.found_in(message.original);
    });
}

void Scanner::read(const kit::Message& message) {
    if (is_ignored(message)) {
        ++ignored_count_;
        return;
    }
    failures_.count_line(message);
    if (message.is_in_flood && message.is_repeat) return;
    const std::string_view text = without_stock_text(message.text, text_storage_);
    const auto any_trigger = [&](bool Trigger::* wanted) {
        return std::any_of(message.literals.begin(), message.literals.end(),
                           [&](std::uint32_t literal) { return triggers_[literal].*wanted; });
    };
    if (std::exchange(file_index_, message.file_index) != message.file_index) debugger_ = {};
    sightings_.clear();
    for (const std::uint32_t literal : message.literals) try_signatures(triggers_[literal], message, text);
    if (message.level == kit::LogLevel::error || message.level == kit::LogLevel::none || any_trigger(&Trigger::codes))
        try_codes(message, text);
    if (any_trigger(&Trigger::debugger)) try_debugger(text);
    if (any_trigger(&Trigger::aicore) && is_aicore_line(text)) sight({});
    keep_sightings(message, text);
}

Matches Scanner::finish(const kit::Speakers& speakers) {
    blocks_.finish();
    Matches matches = gather(tallies_, speakers, failures_);
    failures_.add_to(matches, rules_, speakers);
    for (const Rule& rule : rules_.rules) {
        if (!rule.is_disabled) continue;
        std::erase_if(matches.of_rules, [&](const Match& match) { return match.rule == rule.text.id; });
        matches.rules.erase(rule.text.id);
    }
    drop_superseded(matches);
    return matches;
}

void Scanner::try_signatures(const Trigger& trigger, const kit::Message& message, std::string_view text) {
    if (message.is_in_flood) {
        for (const Probe& probe : trigger.signatures) {
            if (probe.signature->is_in(text)) sight({probe.target});
        }
        return;
    }
    for (const Probe& probe : trigger.captures) {
        Facts facts;
        if (probe.signature->find(text, facts))
            tallies_[message.speaker].add_capture(message, probe.target.rule, probe.signature, std::move(facts));
    }
    for (const Probe& probe : trigger.signatures) {
        Facts facts;
        if (const auto part = probe.signature->find(text, facts))
            sight({probe.target, *part, Weight::own_line, std::move(facts)});
    }
}

void Scanner::try_codes(const kit::Message& message, std::string_view text) {
    codes_ = kit::carried_codes(text);
    for (const std::string_view code : codes_) {
        const auto of_rules = targets_of_code_.find(code);
        const bool is_in_table = find_error_code(code) != nullptr;
        if (of_rules == targets_of_code_.end() && !(is_in_table && has_searched_shape(code))) continue;
        tallies_[message.speaker].add_code(code);
        if (of_rules != targets_of_code_.end()) {
            for (const Target target : of_rules->second) sight({target, code});
        }
        if (rules_.claimed_codes.contains(code) || !is_in_table) continue;
        const Weight weight = code.ends_with("9999") ? Weight::general_code : Weight::own_line;
        for (const Target target : targets_of_detector_[Detector::any_other_code])
            sight({target, code, weight, {{"code", std::string(code)}}});
    }
    if (message.is_in_flood) return;
    constexpr std::size_t longest_block_text = 400;
    const std::string_view block = codes_.empty() ? std::string_view() : block_text(text.substr(0, text.find('\n')));
    if (!block.empty())
        tallies_[message.speaker].add_capture(message, nullptr, nullptr,
                                              {{"block", std::string(block.substr(0, longest_block_text))}});
}

void Scanner::try_debugger(std::string_view text) {
    if (const std::optional<DebuggerSession::Symptom> symptom = debugger_.read(text)) {
        for (const Target target : targets_of_detector_[symptom->detector])
            sight({target, symptom->part, Weight::own_line, symptom->facts});
    }
}

// A line counts once for a rule, however many of its signatures it holds.
void Scanner::sight(SignatureMatch sighting) {
    const auto same = std::find_if(sightings_.begin(), sightings_.end(),
                                   [&](const SignatureMatch& other) { return other.target == sighting.target; });
    if (same == sightings_.end()) {
        sightings_.push_back(std::move(sighting));
        return;
    }
    if (sighting.weight < same->weight) std::swap(*same, sighting);
    same->facts.merge(sighting.facts);
}

void Scanner::keep_sightings(const kit::Message& message, std::string_view text) {
    std::erase_if(sightings_, [&](const SignatureMatch& one) {
        return one.target.rule != nullptr && is_excluded(*one.target.rule, message, text);
    });
    const bool is_error = std::ranges::any_of(sightings_, [](const SignatureMatch& one) {
        return one.target.rule == nullptr || one.target.rule->text.tells_of_failure();
    });
    const std::uint64_t episode = blocks_.read(message, is_error);
    if (sightings_.empty()) return;
    if (!message.is_in_flood) failures_.watch(episode, is_error);
    const bool in_headline = is_headline(text);
    const Weight weight = message.piece == 0 && is_quotation(message.original) ? Weight::quotation
                          : in_headline                                        ? Weight::headline
                                                                               : Weight::own_line;
    const std::optional<std::string> hccl = in_headline && !message.is_in_flood ? hccl_result(text) : std::nullopt;
    for (SignatureMatch& sighting : sightings_) {
        sighting.episode = episode;
        sighting.weight = std::max(sighting.weight, weight);
        if (hccl) sighting.facts.emplace("hccl_result", *hccl);
        tallies_[message.speaker].add_sighting(message, sighting, failures_);
    }
}

Matches scan_texts(const RuleSet& rules, const std::vector<kit::LogText>& logs) {
    Scanner scanner(rules);
    const auto read = [&](const kit::Message& message) { scanner.read(message); };
    return scanner.finish(kit::read_logs(logs, scanner.query(), read));
}

}  // namespace known_issues
