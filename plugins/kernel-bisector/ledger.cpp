#include "ledger.hpp"

namespace npudiag::bisector {

void Ledger::note(const Variant& variant, Verdict verdict) {
    Tally& tally = tallies_[variant];
    tally.failed = tally.failed || verdict == Verdict::fails;
    if (verdict == Verdict::passes) ++tally.passes;
    if (verdict == Verdict::unjudged) ++tally.unjudged;
    flaky_ = flaky_ || (tally.failed && tally.passes > 0);
}

Verdict Ledger::ask(Trial trial, unsigned clean_runs, unsigned tries) {
    const Tally& tally = tallies_[trial.variant];
    const std::size_t runs_afterwards = trial.runs_left;
    while (!tally.failed && tally.passes < clean_runs) {
        if (tally.unjudged >= tries + tally.passes) return Verdict::unjudged;
        trial.runs_left = runs_afterwards + (clean_runs - tally.passes - 1);
        note(trial.variant, oracle_(trial));
    }
    return tally.failed ? Verdict::fails : Verdict::passes;
}

}  // namespace npudiag::bisector
