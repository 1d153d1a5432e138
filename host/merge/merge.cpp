#include "merge/merge.hpp"

#include <algorithm>

#include "merge/scan_copier.hpp"
#include "npudiag/say.hpp"
#include "npudiag/utf8.hpp"
#include "pipeline/analyzer_runner.hpp"
#include "pipeline/job_failure.hpp"
#include "store/format.hpp"
#include "system/errors.hpp"
#include "system/signals.hpp"

namespace npudiag::host {
namespace {

// An analyzer concludes with the options that its scans had, unless the user sets them anew. A run.db may come
// from anyone, so it names no path and starts no work here.
OptionValues options_for(const Declaration& declaration, const OptionValues& stored, OptionValues given) {
    for (const OptionDeclaration& option : declaration.options) {
        const auto values = stored.find(option.name);
        if (values == stored.end() || values->second.empty()) continue;
        if (option.type != NPUDIAG_OPTION_PATH && !option.is(NPUDIAG_OPTION_STANDALONE)) given.insert(*values);
    }
    return given;
}

std::vector<ChosenAnalyzer> analyzers_for(const MergePlan& plan, const Settings& settings, const Catalogue& catalogue) {
    auto options = settings.analyzer_options(catalogue);
    std::vector<Plugin> plugins;
    for (const auto& [name, stored] : plan.analyzers) {
        const Plugin* installed = catalogue.find(name);
        Plugin& plugin = plugins.emplace_back(installed != nullptr ? *installed : Plugin{"", stored.declaration});
        if (installed == nullptr) plugin.declaration.concludes = false;
        options[name] = options_for(plugin.declaration, stored.given, options[name]);
    }
    return choose_analyzers(catalogue.with_needed(std::move(plugins)), std::move(options), false);
}

void account_for_absent(const StoredAnalyzer& analyzer, StoreWriter& store) {
    if (!analyzer.declaration.concludes) return;
    const std::string& name = analyzer.declaration.name;
    if (analyzer.has_results) {
        store.add_outcome(
            std::nullopt, name,
            {Status::failed,
             phrase("is not installed here, so it could not conclude; add its folder with --plugin-dir")});
        return;
    }
    store.add_outcome(std::nullopt, name, {Status::skipped});
    store.add_result(
        std::nullopt, host_name,
        RemarkMessage{say("{name} is not installed here; it had stored nothing in any run.", {{"name", name}})});
}

void merge_into(const OutputFolder& out, const MergePlan& plan, const Settings& settings,
                const AnalyzerRunner& runner) {
    StoreWriter store(out / store_name, true, settings.text("fail-on"));
    store.commit();
    copy_scans(plan, store);
    for (const ChosenAnalyzer& analyzer : runner.analyzers()) {
        store.add_analyzer(analyzer.plugin.declaration, analyzer.given, analyzer.plugin.path);
        if (analyzer.plugin.path.empty()) account_for_absent(plan.analyzers.at(analyzer.name()), store);
    }
    for (const auto& [path, cause, is_missing] : plan.left_out) {
        store.database().run("INSERT INTO left_out_runs VALUES (?,?)", to_valid_utf8(path), to_valid_utf8(cause));
        store.add_problem(std::nullopt,
                          {path, say("{path} was not merged: {cause}.", {{"path", path}, {"cause", Text(cause)}}),
                           phrase("The first failure may be on that machine. Run `npudiag analyze` there again, and "
                                  "merge its run.db too.")},
                          is_missing ? "missing-input" : "damaged-input");
    }
    for (const std::string& remark : plan.remarks) store.add_result(std::nullopt, host_name, RemarkMessage{remark});
    runner.conclude(out, store);
    report_job_failures(store);
    store.rank();
    store.finish(interrupted());
}

}  // namespace

std::string merge_runs(const Settings& settings, const Catalogue& catalogue, const std::vector<std::string>& places) {
    const MergePlan plan = plan_merge(places);
    if (plan.scans.empty()) {
        std::vector<std::string> lines{say("no run can be merged:")};
        for (const LeftOutRun& run : plan.left_out)
            lines.push_back(say("{name}: {text}", {{"name", run.path}, {"text", Text(run.cause)}}));
        throw WrongCall(say_joined(lines, "\n  "));
    }
    const AnalyzerRunner runner(settings, analyzers_for(plan, settings, catalogue));
    const OutputFolder out(settings.text("output"));
    out.discard_if_refused([&] { merge_into(out, plan, settings, runner); });
    return out.name();
}

}  // namespace npudiag::host
