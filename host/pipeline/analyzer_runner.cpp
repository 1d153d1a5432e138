#include "pipeline/analyzer_runner.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>

#include "language/language.hpp"
#include "npudiag/say.hpp"
#include "store/format.hpp"
#include "system/descriptor.hpp"
#include "system/errors.hpp"
#include "system/installation.hpp"
#include "system/log.hpp"
#include "system/signals.hpp"

namespace npudiag::host {
namespace {

// A conclude reads run.db, so its own results wait in a file until it has ended.
class Spool {
public:
    explicit Spool(const std::string& folder)
        : what_(say("cannot write in {folder}", {{"folder", folder}})), file_(nameless_file(folder)) {}

    void add(const Message& message) { write_all(file_.get(), to_frame(message), what_); }

    void replay(const MessageHandler& on_message) const {
        FrameDecoder decoder(FrameDecoder::From::host);
        std::vector<char> block(1U << 16U);
        std::uint64_t offset = 0;
        while (const std::size_t got = read_at(file_.get(), offset, block.data(), block.size())) {
            decoder.feed({block.data(), got}, on_message);
            offset += got;
        }
    }

private:
    std::string what_;
    Descriptor file_;
};

bool scans_found_nothing(Database& database, const std::string& analyzer) {
    return database.number("SELECT min(status = 'skipped') FROM outcomes WHERE analyzer = ?", analyzer) != 0;
}

bool has_records_to_conclude_from(Database& database, const Declaration& analyzer) {
    // With the analyzers named, the index of records serves.
    const auto is_stored = [&](const std::string& kind) {
        return database.query("SELECT 1 FROM records WHERE analyzer IN (SELECT name FROM analyzers) AND kind = ?", kind)
            .next();
    };
    return analyzer.concludes_from.empty() || std::ranges::any_of(analyzer.concludes_from, is_stored);
}

}  // namespace

bool ChosenAnalyzer::has_option(std::uint64_t flag) const {
    return std::ranges::any_of(plugin.declaration.options, [&](const OptionDeclaration& option) {
        const auto values = given.find(option.name);
        return option.is(flag) && values != given.end() &&
               (option.type != NPUDIAG_OPTION_FLAG || values->second.back() == "true");
    });
}

std::vector<ChosenAnalyzer> choose_analyzers(std::vector<Plugin> plugins, std::map<std::string, OptionValues> options,
                                             bool may_be_active) {
    std::vector<ChosenAnalyzer> chosen;
    for (Plugin& plugin : in_conclude_order(std::move(plugins))) {
        const std::string& name = plugin.declaration.name;
        OptionValues& given = options[name];
        for (const OptionDeclaration& option : plugin.declaration.options) {
            if (!may_be_active && option.is(NPUDIAG_OPTION_ACTIVE) && given.erase(option.name) > 0) {
                log(LogLevel::warning,
                    say("{analyzer}.{option} is ignored: only `npudiag run {analyzer}` starts active work",
                        {{"analyzer", name}, {"option", option.name}}));
            }
        }
        chosen.push_back({std::move(plugin), std::move(given)});
    }
    return chosen;
}

InputLimits AnalyzerRunner::input_limits() const {
    return {settings_.number("max-unpacked-size"), settings_.number("max-unpacked-files"),
            settings_.number("max-archive-depth"), settings_.number("max-line-length"),
            settings_.number("max-json-depth")};
}

Task AnalyzerRunner::task(const ChosenAnalyzer& analyzer, Phase phase) const {
    const bool is_active = analyzer.has_option(NPUDIAG_OPTION_ACTIVE);
    Task made{{phase, analyzer.plugin.path, analyzer.given, is_active, settings_.jobs(), input_limits(),
               settings_.number("max-findings"), settings_.number("max-result-size")},
              analyzer.name()};
    made.job.wanted_job = settings_.text("job");
    for (const ChosenAnalyzer& one : analyzers_) {
        if (!failed_to_validate_.contains(one.name())) made.job.analyzers.insert(one.name());
    }
    // A search may take days, and has its own limit for each test.
    if (!is_active || settings_.given("timeout")) made.timeout_ms = settings_.timeout_ms();
    if (!is_active || settings_.given("max-memory")) made.memory_bytes = settings_.number("max-memory");
    return made;
}

Task AnalyzerRunner::storing_task(std::size_t position, Phase phase, const OutputFolder& out) const {
    Task made = task(analyzers_[position], phase);
    made.job.first_finding_id = first_finding_id(position, phase);
    made.job.output_folder = out / made.name;
    made.job.store_path = out / store_name;
    return made;
}

std::vector<Outcome> AnalyzerRunner::run(const std::vector<Task>& tasks, const std::function<void()>& on_idle,
                                         SharedSearch* shared) const {
    std::vector<Outcome> outcomes;
    if (settings_.flag("in-process")) {
        for (const Task& one : tasks) outcomes.push_back(run_in_process(one));
    } else {
        outcomes = supervise(tasks, settings_.jobs(), on_idle, shared);
    }
    for (std::size_t at = 0; at < tasks.size(); ++at) {
        if (outcomes[at].status == Status::wrong_call)
            throw WrongCall(say("{name}: {text}", {{"name", tasks[at].name}, {"text", Text(outcomes[at].reason)}}));
    }
    return outcomes;
}

void AnalyzerRunner::validate() {
    std::vector<Task> tasks;
    std::error_code absent;
    const bool has_users_data = std::filesystem::exists(user_data_folder().value_or(""), absent);
    for (const ChosenAnalyzer& analyzer : analyzers_) {
        const Declaration& declared = analyzer.plugin.declaration;
        const bool is_valid = declared.defaults_are_valid && analyzer.given.empty() && !has_users_data;
        if (declared.validates && !is_valid) tasks.push_back(task(analyzer, Phase::validate));
    }
    const std::vector<Outcome> outcomes = run(tasks);
    throw_if_interrupted();
    for (std::size_t at = 0; at < tasks.size(); ++at) {
        if (outcomes[at].went_wrong()) failed_to_validate_[tasks[at].name] = outcomes[at];
    }
}

bool AnalyzerRunner::scan(const InputIndex& index, std::int64_t scan_id, const OutputFolder& out,
                          StoreWriter& store) const {
    std::unique_ptr<SharedSearch> shared;
    if (!settings_.flag("in-process") && SharedSearch::pays_for(index)) {
        shared = std::make_unique<SharedSearch>(index, input_limits(), settings_.jobs(), out.absolute(),
                                                SharedSearch::Sizes{});
    }
    std::vector<Task> tasks;
    for (std::size_t position = 0; position < analyzers_.size(); ++position) {
        const ChosenAnalyzer& analyzer = analyzers_[position];
        if (!analyzer.plugin.declaration.scans || failed_to_validate_.contains(analyzer.name())) continue;
        Task& added = tasks.emplace_back(storing_task(position, Phase::scan, out));
        added.index = &index;
        added.on_message = [&, scan_id](const Message& message) {
            store.add_result(scan_id, analyzer.name(), message);
        };
    }
    const std::vector<Outcome> outcomes = run(tasks, [&] { store.commit_if_due(); }, shared.get());
    for (std::size_t at = 0; at < tasks.size(); ++at) store.add_outcome(scan_id, tasks[at].name, outcomes[at]);
    for (const auto& [name, outcome] : failed_to_validate_) store.add_outcome(scan_id, name, outcome);
    return !failed_to_validate_.empty() ||
           std::ranges::any_of(outcomes, [](const Outcome& outcome) { return outcome.status != Status::skipped; });
}

void AnalyzerRunner::conclude(const OutputFolder& out, StoreWriter& store) const {
    for (std::size_t position = 0; position < analyzers_.size(); ++position) {
        const std::string& name = analyzers_[position].name();
        const Declaration& declared = analyzers_[position].plugin.declaration;
        const bool is_due =
            declared.concludes && !failed_to_validate_.contains(name) && !scans_found_nothing(store.database(), name);
        if (is_due && !has_records_to_conclude_from(store.database(), declared)) {
            // A merge tells by this row that the analyzer concludes, and misses it where it is not installed.
            store.add_outcome(std::nullopt, name, {Status::skipped});
        } else if (is_due) {
            store.commit();
            Spool spool(out.absolute());
            Task concluding = storing_task(position, Phase::conclude, out);
            concluding.on_message = [&](const Message& message) { spool.add(message); };
            const Outcome outcome = run({concluding}).front();
            spool.replay([&](const Message& message) { store.add_result(std::nullopt, name, message); });
            store.add_outcome(std::nullopt, name, outcome);
            store.apply_rulings();
        }
        out.collect_artifacts(name, store);
    }
}

}  // namespace npudiag::host
