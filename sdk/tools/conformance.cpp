#include "conformance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "config/option_value.hpp"
#include "file_checks.hpp"
#include "language/language.hpp"
#include "npudiag/json.hpp"
#include "npudiag/kit/cursor.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "report/display_text.hpp"
#include "report/wording.hpp"
#include "run_checks.hpp"
#include "system/errors.hpp"
#include "system/terminal.hpp"

namespace npudiag::host {
namespace {

struct RunCheck {
    const char* name;
    CheckResult (*run)(const TrialBench&, const FileSet&);
};

constexpr std::array<RunCheck, 5> run_checks{{{"sample", check_sample},
                                              {"empty-input", check_empty_input},
                                              {"damaged-input", check_damaged_input},
                                              {"same-result", check_same_result},
                                              {"cancellation", check_cancellation}}};

std::vector<NamedCheck> check_symbols(const std::string& path) {
    auto elf = kit::read_file(path, std::size_t{2} << 30U);
    if (!elf) throw WrongCall(say("cannot read {path}: {cause}", {{"path", path}, {"cause", kit::system_cause()}}));
    try {
        const DynamicSymbols symbols = read_dynamic_symbols(std::move(*elf));
        return {{"exports", check_exports(symbols)}, {"portability", check_portability(symbols)}};
    } catch (const kit::DamagedInput& damage) {
        return {{"exports", {Grade::failed, damage.what(), phrase("Give the whole .so file, as the linker wrote it.")}},
                {"portability", {Grade::skipped, phrase("its symbols cannot be read")}}};
    }
}

OptionValues read_trial_options(const Declaration& analyzer, const std::vector<std::string>& settings) {
    OptionValues given;
    for (const std::string& setting : settings) {
        const std::string name = setting.substr(0, setting.find('='));
        const auto option = std::ranges::find(analyzer.options, name, &OptionDeclaration::name);
        if (option == analyzer.options.end()) {
            throw WrongCall(
                unknown_name(say("{name} option", {{"name", analyzer.name}}), name, option_names(analyzer.options)));
        }
        if (option->is(NPUDIAG_OPTION_ACTIVE)) {
            throw WrongCall(say("--option {name}: only `npudiag run` starts active work", {{"name", name}}));
        }
        if (!option->is(NPUDIAG_OPTION_REPEATABLE)) given[name].clear();
        try {
            given[name].push_back(checked_value(*option, kit::after(setting, "=").value_or("true"), ""));
        } catch (const WrongCall& error) {
            throw WrongCall(say("{name}: {text}", {{"name", "--option " + name}, {"text", Text(error.what())}}));
        }
    }
    return given;
}

// Empty if the checks that run it can be made.
std::string why_not_to_run(const Catalogue& described) {
    if (described.plugins.empty()) return phrase("it does not load");
    return described.plugins.front().declaration.scans ? "" : phrase("it has no scan, and so reads no input");
}

const char* grade_name(Grade grade) {
    switch (grade) {
        case Grade::passed: return "ok";
        case Grade::warning: return "warning";
        case Grade::failed: return "failed";
        default: return "skipped";
    }
}

}  // namespace

std::vector<NamedCheck> check_conformance(const CheckRequest& request) {
    std::vector<NamedCheck> checks = check_symbols(request.plugin_path);
    const Catalogue described = describe_plugins({std::filesystem::absolute(request.plugin_path)});
    checks.push_back({"loads", check_loads(described)});
    checks.push_back({"abi-version", check_abi_version(described)});
    checks.push_back({"declarations", check_declarations(described)});
    checks.push_back({"catalogues", check_catalogues(request.plugin_path)});
    if (const std::string why_not = why_not_to_run(described); !why_not.empty()) {
        for (const RunCheck& check : run_checks) checks.push_back({check.name, {Grade::skipped, why_not}});
        return checks;
    }
    const Plugin& plugin = described.plugins.front();
    const TrialBench bench({plugin, read_trial_options(plugin.declaration, request.options)}, request.time_limit_s);
    const FileSet sample = request.sample_path.empty() ? FileSet() : bench.read_sample(request.sample_path);
    for (const RunCheck& check : run_checks) checks.push_back({check.name, check.run(bench, sample)});
    return checks;
}

std::string checks_text(const std::vector<NamedCheck>& checks) {
    std::string text;
    for (const auto& [name, result] : checks) {
        text += fmt::format("{} {:<14} {}\n", padded(term_in_words(grade_name(result.grade)), 8), name,
                            printable(in_language(result.seen)));
        if (!result.mend.empty())
            text += right_aligned(lead_in_words(tr("help")), 24) + printable(in_language(result.mend)) + '\n';
    }
    const auto count = [&](Grade grade) {
        return static_cast<std::uint64_t>(
            std::ranges::count(checks, grade, [](const NamedCheck& check) { return check.result.grade; }));
    };
    return text + '\n' +
           tr("{passed} passed, {failed} failed, {warnings}, {skipped} skipped",
              {{"passed", count(Grade::passed)},
               {"failed", count(Grade::failed)},
               {"warnings", kit::counted(count(Grade::warning), "warning")},
               {"skipped", count(Grade::skipped)}}) +
           '\n';
}

std::string checks_json(const std::vector<NamedCheck>& checks) {
    Json list = Json::array();
    for (const auto& [name, result] : checks) {
        Json check =
            Json::object({{"name", name}, {"status", grade_name(result.grade)}, {"message", in_language(result.seen)}});
        if (!result.mend.empty()) check.set("advice", in_language(result.mend));
        list.push(std::move(check));
    }
    return Json::object({{"checks", list}}).dump() + '\n';
}

}  // namespace npudiag::host
