// Runs the rules over log messages.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "npudiag/kit/log_reader.hpp"
#include "rules/rule_set.hpp"
#include "scan/debugger_session.hpp"
#include "scan/match.hpp"
#include "scan/tally.hpp"

namespace known_issues {

// Give query() to kit::read_logs, each message to read(), and its result to finish().
class Scanner {
public:
    // The rules must outlive it.
    explicit Scanner(const RuleSet& rules, std::vector<Pattern> ignored = {});

    const kit::LogQuery& query() const { return query_; }
    void read(const kit::Message& message);
    Matches finish(const kit::Speakers& speakers);
    std::uint64_t ignored_count() const { return ignored_count_; }

private:
    struct Probe {
        Target target{};
        const Signature* signature = nullptr;
    };
    // What to try on a line that holds one literal.
    struct Trigger {
        std::vector<Probe> signatures{};
        std::vector<Probe> captures{};
        bool codes = false;
        bool aicore = false;
        bool debugger = false;
    };

    Trigger& trigger_for(const std::string& literal);
    void add_signature(Target target, const Signature& signature);
    void watch_code(std::string_view code);
    void watch_other_errors();

    bool is_ignored(const kit::Message& message) const;
    void try_signatures(const Trigger& trigger, const kit::Message& message, std::string_view text);
    void try_codes(const kit::Message& message, std::string_view text);
    void try_debugger(std::string_view text);
    void sight(SignatureMatch sighting);
    void keep_sightings(const kit::Message& message, std::string_view text);

    const RuleSet& rules_;
    std::vector<Pattern> ignored_;
    kit::LogQuery query_;
    std::deque<Trigger> triggers_;  // side by side with the query's literals
    std::unordered_map<std::string, std::size_t> literal_positions_;
    std::unordered_map<std::string_view, std::vector<Target>> targets_of_code_;  // has each code that a rule names
    std::string_view last_stem_;
    std::map<Detector, std::vector<Target>> targets_of_detector_;

    std::map<kit::SpeakerId, SpeakerTally> tallies_;
    Failures failures_;
    kit::BlockReader blocks_{[this](kit::Episode episode) { failures_.add(std::move(episode)); }};
    std::uint64_t ignored_count_ = 0;

    // Of the file in hand.
    std::size_t file_index_ = 0;
    DebuggerSession debugger_;

    // Of the message in hand.
    std::string text_storage_;
    std::vector<std::string_view> codes_;
    std::vector<SignatureMatch> sightings_;
};

// For text in memory.
Matches scan_texts(const RuleSet& rules, const std::vector<kit::LogText>& logs);

}  // namespace known_issues
