#include "verdict/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "mask/characters.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "plugin/declaration.hpp"
#include "store/analyzer_summary.hpp"
#include "system/errors.hpp"

namespace npudiag::host {
namespace {

using Summaries = std::vector<AnalyzerSummary>;

std::string as_sentence(std::string_view text) {
    Text sentence{std::string(kit::trim(text))};
    if (sentence.empty() || ends_with_any(sentence, {".", "!", "?", "。", "！", "？"})) return sentence;
    return say("{sentence}.", {{"sentence", sentence}});
}

// The depth is bounded, as a damaged run.db could hold a cycle.
bool concludes_after(const Summaries& analyzers, std::string_view later, std::string_view earlier, int depth = 0) {
    const auto found = std::ranges::find(analyzers, later, &AnalyzerSummary::name);
    return found != analyzers.end() && depth < 8 &&
           std::ranges::any_of(
               found->after,
               [&](const std::string& name) {
                   return name == earlier || concludes_after(analyzers, name, earlier, depth + 1);
               });
}

// The first finding of the report, or of those that are set aside.
struct FirstFinding {
    std::string analyzer;  // the one that gave it its place
    std::string severity;
    std::string message;
    std::string own_verdict;
    Json sentences;  // the judge's

    std::string own_words() const { return as_sentence(own_verdict.empty() ? message : own_verdict); }
    std::string as_judged() const {
        std::vector<std::string> all;
        for (const Json& sentence : sentences.items())
            all.push_back(sentence.string().empty() ? own_words() : sentence.string());
        return say_joined(all, " ");
    }
};

std::optional<FirstFinding> first_finding(Database& database, const char* condition) {
    Statement row = database.query(fmt::format(
        "SELECT coalesce(judge, analyzer), severity, message, findings.verdict, coalesce(rulings.verdict, '[]') "
        "FROM ranking JOIN findings ON id = ranking.finding_id LEFT JOIN rulings USING (finding_id) "
        "WHERE {} ORDER BY rank LIMIT 1",
        condition));
    if (!row.next()) return std::nullopt;
    return FirstFinding{row.string(0), row.string(1), row.string(2), row.string(3), kit::parse_json(row.text(4))};
}

// An analyzer that concludes later has read the first finding, so its verdict tells more of the story.
std::string offered_verdict(Database& database, const Summaries& analyzers, const FirstFinding& first) {
    std::string analyzer = first.analyzer;
    std::string verdict = first.sentences.size() > 0 ? first.as_judged() : first.own_verdict;
    Statement offer = database.query(
        "SELECT analyzer, findings.verdict FROM ranking JOIN findings ON id = ranking.finding_id LEFT JOIN rulings "
        "USING (finding_id) "
        "WHERE findings.verdict != '' AND severity = ? AND judge IS NULL AND set_aside IS NOT 1 ORDER BY rank",
        first.severity);
    while (offer.next()) {
        // Notes tell no story, so any of them may say what the run did.
        const bool first_says_nothing = verdict.empty() && first.severity == "note";
        if (first_says_nothing || concludes_after(analyzers, offer.text(0), analyzer)) {
            analyzer = offer.text(0);
            verdict = offer.text(1);
        }
    }
    return as_sentence(verdict);
}

std::string what_was_found(Database& database, const Summaries& analyzers, const std::optional<FirstFinding>& first) {
    std::string offered = first ? offered_verdict(database, analyzers, *first) : "";
    if (first && first->severity != "note" && offered.empty()) offered = first->own_words();
    const std::optional<FirstFinding> last_failure =
        first_finding(database, "set_aside AND rulings.verdict IS NOT NULL");
    if (last_failure && (!first || first->severity != "error"))
        return say_joined({first && first->severity == "warning" ? offered : "", last_failure->as_judged()}, " ");
    if (!offered.empty()) return offered;
    const auto files = static_cast<std::uint64_t>(database.number("SELECT sum(files) FROM scans"));
    // A failed copy or pipe must not read as a healthy job.
    if (files > 0 && database.number("SELECT sum(bytes) FROM scans") == 0)
        return phrase("The input is empty (0 bytes), so there was nothing to check.");
    if (files == 0 && database.number("SELECT count(*) FROM scans WHERE paths != '[]'") > 0)
        return phrase("No log was found in the input, so there was nothing to check.");
    // An analyzer that failed may have been about to find one.
    if (std::ranges::any_of(analyzers, &AnalyzerSummary::went_wrong))
        return phrase("Whether the input shows an error is not known.");
    return files == 0 ? say("No known error was found.")
                      : say("No known error was found in {files}.", {{"files", kit::counted(files, "file")}});
}

std::string what_is_missing(Database& database, const Summaries& analyzers) {
    std::vector<std::string> gaps;
    for (const AnalyzerSummary& analyzer : analyzers) {
        if (!analyzer.went_wrong()) continue;
        gaps.push_back(how_it_went_wrong(analyzer));
    }
    if (const std::int64_t runs = database.number("SELECT count(*) FROM left_out_runs"); runs > 0) {
        gaps.push_back(say_counted(static_cast<std::uint64_t>(runs), "{count} run could not be merged",
                                   "{count} runs could not be merged"));
    }
    const char* const lacking =
        "SELECT count(DISTINCT scan_id) FROM findings WHERE analyzer = ? AND rule = 'missing-input'";
    if (const auto machines = static_cast<std::uint64_t>(database.number(lacking, host_name)); machines > 0)
        gaps.push_back(say("logs are missing on {machines}", {{"machines", kit::counted(machines, "machine")}}));
    return gaps.empty() ? Text() : say("This may be incomplete: {gaps}.", {{"gaps", say_joined(gaps)}});
}

bool reaches(std::string_view severity, std::string_view fail_on) {
    return fail_on == "note" || severity == fail_on || (fail_on == "warning" && severity == "error");
}

}  // namespace

Judgement judge(Database& database, std::string_view state) {
    const Summaries analyzers = summarize_analyzers(database);
    const std::optional<FirstFinding> first = first_finding(database, "set_aside IS NOT 1");
    const std::string found = what_was_found(database, analyzers, first);

    if (state != "finished") {
        const bool was_interrupted = state == "interrupted";
        const Text unfinished =
            was_interrupted ? say("This run is unfinished: it was interrupted, and what it found is incomplete.")
                            : say("This run is unfinished: it was killed, ran out of disk or is still running, and "
                                  "what it found is incomplete.");
        const Text so_far =
            first && first->severity != "note" ? say("So far: {found}", {{"found", Text(found)}}) : Text();
        return {say_list({unfinished, so_far}, " "), was_interrupted ? exit_interrupted : exit_failed};
    }
    Statement fail_on = database.query("SELECT fail_on FROM run");
    int status = first && fail_on.next() && reaches(first->severity, fail_on.text(0)) ? exit_findings : exit_clean;
    if (std::ranges::any_of(analyzers, &AnalyzerSummary::went_wrong)) status = exit_failed;
    return {say_joined({found, what_is_missing(database, analyzers)}, " "), status};
}

}  // namespace npudiag::host
