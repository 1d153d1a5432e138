// Remembers every verdict, so that no variant runs more often than belief in it requires.
#pragma once

#include <unordered_map>
#include <utility>

#include "trial.hpp"

namespace npudiag::bisector {

class Ledger {
public:
    explicit Ledger(Oracle oracle) : oracle_(std::move(oracle)) {}

    // A verdict that was reached elsewhere.
    void note(const Variant& variant, Verdict verdict);
    // Runs the trial until it has failed once, passed `clean_runs` times, or gone unjudged `tries` times more than
    // it has passed. Earlier runs count.
    Verdict ask(Trial trial, unsigned clean_runs, unsigned tries);
    // Whether some variant has both passed and failed.
    bool flaky() const { return flaky_; }

private:
    struct Tally {
        bool failed = false;
        unsigned passes = 0;
        unsigned unjudged = 0;
    };

    Oracle oracle_;
    std::unordered_map<Variant, Tally> tallies_;
    bool flaky_ = false;
};

}  // namespace npudiag::bisector
