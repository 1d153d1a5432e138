#include "active_work.hpp"

#include <fmt/core.h>

#include <exception>
#include <set>

#include "file_tree.hpp"
#include "findings.hpp"
#include "front_end.hpp"
#include "investigation.hpp"
#include "npudiag/kit/text.hpp"
#include "process.hpp"

namespace npudiag::bisector {
namespace {

// A killed run's worker holds the lock for a moment longer, which is not worth a word.
constexpr unsigned quiet_lock_tries = 20;

void undo_killed_run(const Run& run, const Options& options, Journal& journal) {
    std::set<std::string> files;
    bool kept_displaced = false;
    try {
        // The user may have changed these files since, and nothing of theirs may be lost.
        journal.recover([&](const std::string& path) {
            if (!files.insert(path).second || !path_exists(path)) return;
            const std::string kept = run.output_folder() + "/displaced" + path;
            make_folders(parent_of(kept));
            mirror(path, kept);
            kept_displaced = true;
        });
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("what a killed run left in {} cannot be undone: {}",
                                             journal_folder(options.run_path), error.what()));
    }
    if (!files.empty()) {
        run.report(recovered({files.begin(), files.end()}, kept_displaced));
    } else if (options.mode == Mode::restore) {
        run.remark(fmt::format("Nothing had to be undone in {}.", options.run_path));
    }
}

void put_back(const Run& run, const Session& session) {
    try {
        session.journal.undo_to(0);
    } catch (const std::runtime_error& error) {
        const std::string text = fmt::format(
            "not every file could be put back ({}); the originals are in {}: mend "
            "that, then run `npudiag run kernel-bisector --restore --run-path {}`",
            error.what(), journal_folder(session.options.run_path), shell_quoted(session.options.run_path));
        run.warn(text);
        throw std::runtime_error(text);
    }
    remove_tree(session.work_folder);
}

void search_and_put_back(const Run& run, const Options& options, Journal& journal) {
    if (!options.cce_file.empty()) read_cce_file(options);
    const Session session{options,
                          journal,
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
        return run.remark(fmt::format("Nothing had to be undone in {}.", options.run_path));
    }
    unsigned tries = 0;
    Journal journal(options.run_path, [&] {
        run.stop_if_cancelled();
        if (++tries == quiet_lock_tries) run.notice("waiting for another run in " + options.run_path + " to end");
    });
    undo_killed_run(run, options, journal);
    if (options.mode == Mode::search) search_and_put_back(run, options, journal);
}

void map_line(const Run& run, const Options& options) {
    const Kernel kernel = parse_kernel(std::string(kit::base_name(options.cce_file)), read_cce_file(options));
    const auto line = static_cast<std::size_t>(options.cce_line);
    Place place = place_of_line(kernel, line);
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
