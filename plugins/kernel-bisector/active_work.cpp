#include "active_work.hpp"

#include <exception>
#include <filesystem>
#include <set>
#include <utility>

#include "disk/file_tree.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "report/findings.hpp"
#include "report/front_end.hpp"
#include "testing/investigation.hpp"
#include "testing/process.hpp"

namespace npudiag::bisector {
namespace {

// A killed run's worker holds the lock for a moment longer, which is not worth a word.
constexpr unsigned quiet_lock_tries = 20;

std::vector<DisplacedFile> copy_displaced(const Run& run, Journal& journal) {
    return journal.displaced().copy_to(run.output_folder() + "/displaced");
}

void undo_killed_run(const Run& run, const Options& options, Journal& journal) {
    std::set<std::string> files;
    try {
        journal.recover([&](const std::string& path) { files.insert(path); });
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(
            say("what a killed run left in {journal_folder} cannot be undone: {cause}",
                {{"journal_folder", journal_folder(options.run_path)}, {"cause", Text(error.what())}}));
    }
    const std::vector<DisplacedFile> kept = copy_displaced(run, journal);
    if (!files.empty() || !kept.empty()) {
        run.report(recovered({files.begin(), files.end()}, kept));
    } else if (options.mode == Mode::restore) {
        run.remark(say("Nothing had to be undone in {run_path}.", {{"run_path", options.run_path}}));
    }
    journal.displaced().clear();
}

void report_displaced(const Run& run, Journal& journal) {
    std::vector<DisplacedFile> kept = copy_displaced(run, journal);
    const std::size_t generated = std::erase_if(kept, [](const DisplacedFile& file) { return file.made_by_test; });
    if (!kept.empty()) run.report(files_displaced(kept));
    if (generated != 0) {
        run.remark(say("What the test generated among your files ({files}) was moved to {path} in the output folder.",
                       {{"files", kit::counted(generated, "file")}, {"path", artifact_path("displaced")}}));
    }
    // A stop may mean that the host was killed, so that nobody sees the finding. The next run names these files again.
    if (kept.empty() || !run.cancelled()) journal.displaced().clear();
}

void put_back(const Run& run, const Session& session) {
    // First, as on a full disk the originals need its room. What stays of it must not keep them from coming back.
    std::error_code ignored;
    std::filesystem::remove_all(session.work_folder, ignored);
    try {
        session.journal.undo_to(0);
    } catch (const std::runtime_error& error) {
        const std::string text =
            say("not every file could be put back ({cause}); the originals are in {journal_folder}: mend that, then "
                "run `npudiag run kernel-bisector --restore --run-path {run_path}`",
                {{"cause", Text(error.what())},
                 {"journal_folder", journal_folder(session.options.run_path)},
                 {"run_path", kit::shell_word(session.options.run_path)}});
        run.warn(text);
        throw std::runtime_error(text);
    }
    report_displaced(run, session.journal);
}

void search_and_put_back(const Run& run, const Options& options, Journal& journal) {
    if (!options.cce_file.empty()) read_cce_file(options);
    bool has_waited = false;
    InstallationLock installation_lock([&] {
        run.stop_if_cancelled();
        if (!std::exchange(has_waited, true))
            run.notice(phrase("waiting for another search that uses this PyPTO to end"));
    });
    const Session session{options,
                          journal,
                          installation_lock,
                          run.output_folder(),
                          run.output_folder() + "/work",
                          [&](const std::string& text) { run.notice(text); },
                          [&] { run.stop_if_cancelled(); }};
    std::exception_ptr stopped;
    try {
        make_folders(session.work_folder);
        for (const Finding& finding : investigate(session)) run.report(finding);
    } catch (...) {
        stopped = std::current_exception();
    }
    put_back(run, session);
    if (stopped) std::rethrow_exception(stopped);
}

}  // namespace

void restore_and_search(const Run& run, const Options& options) {
    if (options.mode == Mode::restore && !path_exists(journal_folder(options.run_path))) {
        return run.remark(say("Nothing had to be undone in {run_path}.", {{"run_path", options.run_path}}));
    }
    unsigned tries = 0;
    Journal journal(options.run_path, [&] {
        run.stop_if_cancelled();
        if (++tries == quiet_lock_tries)
            run.notice(say("waiting for another run in {run_path} to end", {{"run_path", options.run_path}}));
    });
    undo_killed_run(run, options, journal);
    try {
        if (options.mode == Mode::search) search_and_put_back(run, options, journal);
    } catch (const UsageError& error) {
        // After a wrong call the host deletes the output folder, which must not take the only copy of a file with it.
        if (path_exists(run.output_folder() + "/displaced")) throw std::runtime_error(error.what());
        throw;
    }
}

void map_line(const Run& run, const Options& options) {
    const Kernel kernel = parse_kernel(std::string(kit::base_name(options.cce_file)), read_cce_file(options));
    const auto line = static_cast<std::size_t>(options.cce_line);
    KernelPlace place = place_of_line(kernel, line);
    FrontEnd front_end(options, "");
    if (const auto statement = kernel.statement_at(line)) place = front_end.mapped(place, kernel, *statement);
    run.report(source_line(place));
    // A damaged file that an older, whole one made up for does not outrank the answer.
    for (Finding damage : front_end.damage()) {
        if (place.source) damage.severity = Severity::note;
        run.report(damage);
    }
}

}  // namespace npudiag::bisector
