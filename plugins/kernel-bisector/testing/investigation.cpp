#include "testing/investigation.hpp"

#include <system_error>

#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "report/front_end.hpp"
#include "search/search.hpp"
#include "testing/experiment.hpp"

namespace npudiag::bisector {
namespace {

// A fault ends the test early, so with it off the test may go on to generate further kernels.
constexpr unsigned most_reloads = 4;

class Investigation {
public:
    explicit Investigation(const Session& session) : session_(session), options_(session.options) {}

    std::vector<Finding> run() {
        try {
            experiment_.emplace(session_);
            while (!attempt()) notes_.clear();
        } catch (const GiveUp& reason) {
            findings_.push_back(inconclusive(reason.what(), reason.advice, places(answer_.suspects), account()));
            if (reason.evidence) findings_.back().evidence.insert(findings_.back().evidence.begin(), *reason.evidence);
        } catch (const std::system_error& error) {
            if (is_disk_fault(error)) throw;
            findings_.push_back(inconclusive(error.what(), phrase("Mend that, and run this again."), {}, account()));
        }
        if (experiment_ && experiment_->compiled_serially()) findings_.push_back(serial_compile());
        if (front_end_) findings_.insert(findings_.end(), front_end_->damage().begin(), front_end_->damage().end());
        return findings_;
    }

private:
    const KernelSet& kernels() const { return experiment_->kernels(); }

    // False if it has to start over.
    bool attempt() {
        answer_ = {};
        try {
            const RunResult baseline = experiment_->reproduce();
            if (baseline.symptom()) {
                search_all_kernels_made();
                conclude();
            } else {
                if (experiment_->installed_pypto_calls_no_kernel()) {
                    notes_.emplace_back(
                        phrase("the installed aicore_entry.h calls no kernel, as after a stopped run of "
                               "locate_aicore_error.py: put back its .step2_bak, or install PyPTO again"));
                }
                findings_.push_back(not_reproduced(baseline, account()));
            }
            return true;
        } catch (const StartOver&) {
            return false;
        }
    }

    void search_all_kernels_made() {
        for (unsigned reloads = 0;; ++reloads) {
            ledger_.emplace([this](const Trial& trial) { return experiment_->try_variant(trial); });
            Problem problem{.items = kernels().items(),
                            .scope = scope(),
                            .likely_kernels = experiment_->hints().stopped_kernels(),
                            .likely_operation = experiment_->hints().operation_at_pc,
                            .confirm = options_.confirm};
            if (account().flaky) ledger_->note(Variant(problem.items.size(), true), TestResult::passes);
            answer_ = search(problem, *ledger_);
            refuse_if_variants_end_early();
            if (answer_.conclusion == Conclusion::found || !problem.scope.empty()) return;
            if (!kernels().has_grown()) {
                if (answer_.wants_kernel) search_stopped_kernels(problem);
                return;
            }
            answer_ = {};
            if (reloads == most_reloads) {
                throw GiveUp(phrase("the test keeps generating new kernels"),
                             phrase("Make it the same in each run, or smaller."));
            }
            session_.notice(phrase("the test went on to generate further kernels: searching those too"));
            experiment_->load_kernels();
        }
    }

    std::vector<std::size_t> scope() {
        if (options_.cce_file.empty()) return {};
        const Kernel given = parse_kernel(std::string(kit::base_name(options_.cce_file)), read_cce_file(options_));
        std::vector<std::size_t> scope = kernels().standing_for(given);
        if (scope.empty()) {
            scope = kernels().named(given.file_name);
            notes_.emplace_back(phrase("no dispatch table of this test calls that kernel"));
        } else if (kernels().kernels()[scope.front()].text != given.text) {
            notes_.emplace_back(
                phrase("the test compiled a newly generated kernel in place of the given file; lines are of that"));
        }
        if (!scope.empty()) return scope;
        throw GiveUp(say("{file_name} is not among the kernels of this test", {{"file_name", given.file_name}}),
                     phrase("Run this again without --cce-file to search all kernels."));
    }

    // The script's route: a trace says which kernel stops, and all others stay whole.
    void search_stopped_kernels(Problem problem) {
        problem.scope = problem.likely_kernels;
        if (problem.scope.empty() && options_.skip_rebuild) {
            throw GiveUp(answer_.reason,
                         phrase("Run this again without --skip-rebuild, so that a trace can tell which kernel "
                                "stops, or name that kernel with --cce-file."));
        }
        if (problem.scope.empty()) {
            session_.notice(phrase("the search cannot tell the kernel: a trace is needed"));
            notes_.push_back(say("a trace was needed, as {reason}", {{"reason", Text(answer_.reason)}}));
            problem.scope = experiment_->hints_from_traced_build().stopped_kernels();
            notes_.pop_back();
        }
        Answer narrower = search(problem, *ledger_);
        if (narrower.conclusion != Conclusion::found && narrower.conclusion != Conclusion::kernel) return;
        answer_ = std::move(narrower);
        refuse_if_variants_end_early();
        notes_.emplace_back(
            phrase("the fault needs other kernels to run too; the logs show that this one was running on a core"));
    }

    // Whichever operation came last would be blamed, unless the PC agrees.
    void refuse_if_variants_end_early() {
        const bool seems_to_need_all = !answer_.causes.empty() && answer_.causes.front().needs_more;
        if (!experiment_->variants_may_end_early(seems_to_need_all)) return;
        if (!answer_.causes.empty()) answer_.suspects = {answer_.causes.front().item};
        if (answer_.suspects.size() == 1 && answer_.suspects.front() == experiment_->hints().operation_at_pc) return;
        throw GiveUp(say("with any operation off the test fails in another way, so it may stop before the faulty call"),
                     say("An operation that is off makes the results wrong. Take the checks of results out of the "
                         "test, or let it make only the call that fails, and run this again."));
    }

    void conclude() {
        if (answer_.conclusion == Conclusion::found) {
            for (const Cause& cause : answer_.causes) {
                keep_kernel(cause.item);
                findings_.push_back(faulty_line(place(cause.item), places(cause.needs), cause.needs_more, account()));
            }
            if (findings_.size() > 1) name_all_causes();
        } else if (answer_.conclusion == Conclusion::kernel) {
            keep_kernel(answer_.suspects.front());
            findings_.push_back(faulty_kernel(places(answer_.suspects), reason(), account()));
        } else if (answer_.conclusion == Conclusion::undecided) {
            throw GiveUp(reason(),
                         phrase("Read the runs' output in the output folder. If you know the kernel, name it with "
                                "--cce-file; if the fault is rare, raise --confirm."));
        } else if (options_.cce_file.empty()) {
            blame_framework();
        } else {
            findings_.push_back(kernel_cleared(std::string(kit::base_name(options_.cce_file)), account()));
        }
    }

    std::string reason() const {
        if (!answer_.reason.ends_with("judged")) return answer_.reason;
        return say("{reason} (of the last, {last})",
                   {{"reason", Text(answer_.reason)}, {"last", Text(experiment_->why_unjudged())}});
    }

    void name_all_causes() {
        findings_.front().verdict =
            say("{count} statements each cause the fault, and the test runs clean only with all of them off. {message}",
                {{"count", findings_.size()}, {"message", Text(findings_.front().message)}});
    }

    void blame_framework() {
        std::optional<TestResult> with_no_kernel;
        try {
            if (options_.skip_machine_check) throw GiveUp(phrase("--skip-machine-check was given"), "");
            with_no_kernel = experiment_->try_with_no_kernel_called();
        } catch (const GiveUp& reason) {
            notes_.push_back(say("not checked with no kernel called: {cause}", {{"cause", Text(reason.what())}}));
        }
        if (with_no_kernel == TestResult::passes) {
            throw GiveUp(
                phrase("the fault stays with every kernel's operations and declarations off, but goes when no kernel "
                       "is called"),
                phrase("Look at the kernels' sync calls and at their call in aicore_entry.h, and check that the test "
                       "takes no kernel from a cache."));
        }
        findings_.push_back(framework_fault(with_no_kernel.has_value(), account()));
    }

    // With what --cce-line needs of it, as the test's own program.json goes with the work folder.
    void keep_kernel(std::size_t item) {
        const Kernel& kernel = kernels().kernel_of(item);
        kit::write_file(session_.output_folder + '/' + kernel.file_name, kernel.text);
        if (!kernel.func_hash.empty() && front_end().function_with(kernel.func_hash))
            kit::write_file(session_.output_folder + "/program.json", front_end().excerpt());
    }

    FrontEnd& front_end() { return front_end_ ? *front_end_ : front_end_.emplace(options_, session_.work_folder); }

    KernelPlace place(std::size_t item) {
        const Kernel& kernel = kernels().kernel_of(item);
        return front_end().mapped(place_of(kernel, kernels().statement_of(item)), kernel, kernels().statement_of(item));
    }

    // Only a few are mapped: each kernel costs a pass over program.json.
    std::vector<KernelPlace> places(const ItemList& items) {
        constexpr std::size_t most_mapped = 8;
        std::vector<KernelPlace> found;
        for (const std::size_t item : items) {
            found.push_back(items.size() <= most_mapped
                                ? place(item)
                                : place_of(kernels().kernel_of(item), kernels().statement_of(item)));
        }
        return found;
    }

    Account account() const {
        Account account = experiment_ ? experiment_->account() : Account{};
        account.flaky = account.flaky || (ledger_ && ledger_->flaky());
        account.clean_runs = answer_.clean_runs;
        account.notes = notes_;
        return account;
    }

    const Session& session_;
    const Options& options_;
    std::optional<Experiment> experiment_;
    std::optional<Ledger> ledger_;
    std::optional<FrontEnd> front_end_;
    Answer answer_;
    std::vector<std::string> notes_;
    std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> investigate(const Session& session) { return Investigation(session).run(); }

}  // namespace npudiag::bisector
