// What the judge has decided of each event. The host applies it to the finding that cites the event; an analyzer reads
// it only to word or group its findings. Link npudiag::kit-logs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "npudiag/finding.hpp"

namespace npudiag {
class Run;
}

namespace npudiag::kit {

constexpr const char* ruling_record_kind = "npudiag.ruling";

struct Ruling {
    RecordId event = 0;
    std::int64_t job = 0;        // from 1; 0 if no judge ran
    std::uint64_t standing = 0;  // its place among all events, the first to be read first
    bool is_set_aside = false;   // the report is about another job
    bool is_note = false;        // it is only a consequence
    bool only_waited = false;    // the kernel that timed out runs a collective
    RecordId follows = 0;

    // What to mend in its place.
    struct Cause {
        std::string rule{};  // empty for a kernel fault
        std::string file{};
        std::uint64_t line = 0;
    };
    std::optional<Cause> cause{};
    // Sentences for when its finding is the first. An empty one stands for the finding's own verdict, or its message.
    std::vector<Text> verdict{};

    Json to_json() const;
    static Ruling from_json(const Json& json);
};

class Rulings {
public:
    Rulings() = default;
    // In conclude, of an analyzer that needs the judge.
    explicit Rulings(const Run& run);

    void add(Ruling ruling);
    // An event with no ruling stands as it is.
    const Ruling& of(RecordId event) const;

private:
    std::unordered_map<RecordId, Ruling> by_event_;
};

}  // namespace npudiag::kit
