// Joins known-issues to the host.
#include "npudiag/plugin.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "npudiag/say.hpp"
#include "report/remarks.hpp"
#include "report/wording.hpp"
#include "rules/data_files.hpp"
#include "rules/error_codes.hpp"
#include "rules/examples.hpp"
#include "rules/explain.hpp"
#include "rules/rule_set.hpp"
#include "scan/scanner.hpp"

namespace known_issues {
namespace {

using npudiag::phrase;
using npudiag::Record;
using npudiag::Run;
using npudiag::say;
using npudiag::Scanned;
using npudiag::Text;

constexpr const char* analyzer_name = "known-issues";

RuleSet rules_of(const Run& run) {
    return load_rules({run.data_folders(), run.texts("rules"), run.texts("disable"),
                       static_cast<std::uint64_t>(run.integer("max-pack-size")),
                       run.flag("test-rules") ? Examples::all : Examples::users_only});
}

std::vector<Pattern> ignored_lines(const Run& run) {
    std::vector<Pattern> patterns;
    for (const std::string& regex : run.texts("ignore")) {
        try {
            if (regex.empty()) throw SignatureError(phrase("an empty pattern would skip every line"));
            patterns.emplace_back(regex).check();
        } catch (const SignatureError& error) {
            throw npudiag::UsageError(
                say("{name}: {text}", {{"name", "--ignore '" + regex + '\''}, {"text", Text(error.what())}}));
        }
    }
    return patterns;
}

// Reading the packs is most of the cost of a small input. The installed ones are right, and the scan reads them anyway.
void validate(const Run& run) {
    const std::vector<std::string> folders = run.data_folders();
    const bool has_own_data = std::any_of(folders.begin() + 1, folders.end(), [](const std::string& folder) {
        return is_folder(folder + "/rules") || is_folder(folder + "/codes");
    });
    if (has_own_data || run.given("rules") || run.given("disable") || run.given("max-pack-size")) rules_of(run);
    ignored_lines(run);
}

Scanned scan(const Run& run) {
    // Static, as a worker ends sooner without freeing them.
    static RuleSet rules;
    static std::optional<Scanner> kept_scanner;
    rules = rules_of(run);
    const bool testing = run.flag("test-rules");
    if (testing) {
        for (const npudiag::Finding& finding : test_examples(rules)) run.report(finding);
    }
    Scanner& scanner = kept_scanner.emplace(rules, ignored_lines(run));
    const kit::Speakers speakers =
        kit::read_logs(run, scanner.query(), [&](const kit::Message& message) { scanner.read(message); });
    const Matches matches = scanner.finish(speakers);
    for (auto [id, text] : matches.rules) {
        const auto rule = std::ranges::find(rules.rules, id, [](const Rule& known) { return known.text.id; });
        if (rule != rules.rules.end()) text.explanation = explanation_of(*rule);
        run.store("rule", text.to_json());
    }
    for (const StoredRecord& record : to_events(matches)) run.store_event(record.kind, record.json);
    kit::store_processes(run, speakers.lives());
    if (scanner.ignored_count() > 0) {
        run.remark(npudiag::say_counted(scanner.ignored_count(), "--ignore hid {count} line from the rules.",
                                        "--ignore hid {count} lines from the rules."));
    }
    return testing || speakers.files_read() > 0 ? Scanned::something : Scanned::nothing;
}

void conclude(const Run& run) {
    load_error_codes(run.data_folders());
    const kit::Rulings rulings(run);
    Matches matches;
    Outcomes gathered(rulings);
    run.records(analyzer_name, nullptr, [&](const Record& record) {
        add_record(matches, record);
        for (const Match& match : std::exchange(matches.of_rules, {})) gathered.add(match);
    });
    const std::vector<Outcome> outcomes = gathered.finish(matches);
    for (const Outcome& outcome : outcomes) {
        run.declare(outcome.rule->declaration());
        run.report(finding_of(outcome));
    }
    for (const npudiag::Text& remark : remarks_on(matches, outcomes, rulings)) run.remark(remark);
}

void explain(const Run& run, std::string_view id) {
    for (const npudiag::Rule& rule : explain_all(rules_of(run).rules, id)) run.declare(rule);
}

std::vector<npudiag::Option> options() {
    using npudiag::OptionType;
    return {
        {.name = "rules",
         .type = OptionType::path,
         .help = phrase("A YAML rule pack, or a folder of them; a rule replaces a built-in one of the same id"),
         .value_name = "FILE_OR_DIR",
         .repeatable = true},
        {.name = "disable", .help = phrase("Turn a rule off"), .value_name = "RULE", .repeatable = true},
        {.name = "ignore",
         .help = phrase("Skip the lines in which this RE2 pattern is found"),
         .value_name = "REGEX",
         .repeatable = true},
        {.name = "test-rules",
         .type = OptionType::flag,
         .help = phrase("Test each rule against its own examples, and those against all other rules"),
         .standalone = true},
        {.name = "max-pack-size",
         .type = OptionType::size,
         .help = phrase("The largest rule pack to accept, with its YAML aliases written out"),
         .default_value = "4194304"},
    };
}

npudiag::Analyzer make_analyzer() {
    return {.name = analyzer_name,
            .version = NPUDIAG_VERSION,
            .summary = phrase("Finds known errors in console logs and plogs, and tells the cause from its results"),
            .help = phrase("Reads every log, whatever its name. To add a rule of your own, put a YAML file in "
                           "~/.local/share/npudiag/rules/ or name it with --rules; docs/rules.md has the language."),
            .options = options(),
            .rules = example_rules(),
            .validate = validate,
            .scan = scan,
            .conclude = conclude,
            .explain = explain,
            .needs = {kit::judge_name},
            .defaults_are_valid = true};
}

}  // namespace
}  // namespace known_issues

NPUDIAG_PLUGIN(known_issues::make_analyzer)
