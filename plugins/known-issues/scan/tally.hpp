// What is kept of each speaker while the logs stream by: one line for each rule, however often it matches.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "npudiag/kit/log_reader.hpp"
#include "rules/rule.hpp"
#include "scan/failures.hpp"
#include "scan/match.hpp"

namespace known_issues {

// One error message, with those of other processes between its lines, stays within this.
inline constexpr std::uint64_t nearby_lines = 200;

// A rule and one of its parts. No rule stands for an AI Core error.
struct Target {
    const Rule* rule = nullptr;
    std::size_t part = 0;
    bool operator<(const Target& other) const {
        return rule != other.rule ? std::less<>()(rule, other.rule) : part < other.part;
    }
    bool operator==(const Target&) const = default;
};

// How well a line shows its rule. From best to worst; the first of the best kind is the rule's place in a process.
enum class Weight : std::uint8_t { own_line, headline, quotation, general_code };

struct SignatureMatch {
    Target target{};
    std::string_view part{};  // of the message's text
    Weight weight = Weight::own_line;
    Facts facts{};
    std::uint64_t episode = 0;
};

class SpeakerTally {
public:
    // Give it a line's captures before its sightings. `source` is a signature under a rule's `facts`, or null for
    // the text of a block, which serves every rule.
    void add_capture(const kit::Message& message, const Rule* rule, const Signature* source, Facts facts);
    void add_sighting(const kit::Message& message, const SignatureMatch& sighting, const Failures& failures);
    void add_code(std::string_view code);
    // Fills the gaps in the facts of another speaker of the process, such as the one that its first pid began.
    void lend_facts(const Rule& rule, Match& match) const;

private:
    friend Matches gather(const std::map<kit::SpeakerId, SpeakerTally>& tallies, const kit::Speakers& speakers,
                          const Failures& failures);

    struct Capture {
        std::uint64_t line = 0;
        Facts facts{};
    };
    struct Quote {
        std::uint64_t episode = 0;
        Weight weight = Weight::own_line;
        kit::Place place{};
        npudiag::Evidence evidence{};
        Facts facts{};
    };
    struct Hit {
        // What the process lived through gives way to what may have ended it, so there is one for each of the first
        // few episodes whose fate is open.
        std::vector<Quote> quotes{};
        std::optional<std::int64_t> device{};
        std::uint64_t lost_copies = 0;
        std::uint64_t count = 0;
        std::uint64_t headlines = 0;
        std::string counted_time{};
        std::uint64_t last_episode = 0;
    };

    void add_quote(const kit::Message& message, const SignatureMatch& sighting, const Failures& failures,
                   Hit& hit) const;
    void improve(const kit::Message& message, const SignatureMatch& sighting, Quote& quote) const;
    void take_nearby_facts(const kit::Message& message, const Rule& rule, Quote& quote) const;

    std::string file_;  // of the captures
    std::map<Target, Hit> hits_;
    std::map<const Signature*, Capture> latest_;
    std::set<std::string, std::less<>> codes_;
};

// Joins the speakers of each process.
Matches gather(const std::map<kit::SpeakerId, SpeakerTally>& tallies, const kit::Speakers& speakers,
               const Failures& failures);

}  // namespace known_issues
