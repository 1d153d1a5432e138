#include "report/remarks.hpp"

#include <algorithm>

#include "npudiag/verbatim.hpp"

namespace known_issues {
namespace {

using npudiag::say;
using npudiag::Text;

std::vector<const Match*> of_reported_jobs(const std::vector<Match>& matches, const kit::Rulings& rulings) {
    std::vector<const Match*> reported;
    for (const Match& match : matches) {
        if (!rulings.of(match.id).is_set_aside) reported.push_back(&match);
    }
    std::ranges::stable_sort(reported, {}, &Match::position);
    return reported;
}

Text remark_on_strays(const std::vector<const Match*>& lines) {
    const Match& first = **std::ranges::min_element(lines, kit::earlier, &Match::place);
    const auto text = first.facts.find("text");
    const std::string whose = first.process.describe();
    const Text place = say(whose.empty() ? "{file}:{line}" : "{file}:{line}, in {process}",
                           {{"file", first.place.file}, {"line", first.place.line}, {"process", whose}});
    return npudiag::say_counted(
        lines.size(), "No rule knows the error at {place}. If the run failed, it may be why: {text}",
        "No rule knows the error at {place}, the first of {count} processes that log one. If the run failed, it may "
        "be why: {text}",
        {{"place", place}, npudiag::quoted("text", text != first.facts.end() ? text->second : "")});
}

}  // namespace

std::vector<Text> remarks_on(const Matches& matches, const std::vector<Outcome>& outcomes,
                             const kit::Rulings& rulings) {
    if (const std::vector<const Match*> lines = of_reported_jobs(matches.of_aicore, rulings); !lines.empty()) {
        // A line that follows another analyzer's event is explained there.
        const auto is_told = [&](const Match* line) { return rulings.of(line->id).follows != 0; };
        if (std::ranges::any_of(lines, is_told)) return {};
        return {
            say("The AI Core error at {file}:{line} is not explained here: aicerr-collector does that, as part of "
                "`npudiag analyze`.",
                {{"file", lines[0]->place.file}, {"line", lines[0]->place.line}})};
    }
    const Match* known_error = nullptr;
    for (const Outcome& outcome : outcomes) {
        if (outcome.ruling->is_set_aside || !outcome.rule->tells_of_failure()) continue;
        // Beside a known fault, the other processes' errors are mostly its wake.
        if (outcome.rule->is_fault() || outcome.ruling->is_note) return {};
        if (known_error == nullptr) known_error = outcome.lead.get();
    }
    // Most of those after a known error are a launcher's report of it.
    std::map<std::size_t, std::vector<const Match*>> by_kind;
    for (const Match* match : of_reported_jobs(matches.strays, rulings)) {
        if (known_error == nullptr || kit::earlier(match->place, known_error->place))
            by_kind[match->part].push_back(match);
    }
    std::vector<Text> remarks;
    remarks.reserve(by_kind.size());
    for (const auto& [kind, lines] : by_kind) remarks.push_back(remark_on_strays(lines));
    return remarks;
}

}  // namespace known_issues
