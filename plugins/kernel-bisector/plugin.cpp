#include "npudiag/plugin.hpp"

#include "active_work.hpp"
#include "npudiag/say.hpp"
#include "options.hpp"
#include "report/rules.hpp"
#include "stored_traces.hpp"

namespace npudiag::bisector {
namespace {

Scanned scan(const Run& run) {
    const Options options = read_options(run);
    if (options.mode == Mode::read_traces) return scan_traces(run);
    if (!run.files().empty())
        run.remark(phrase("PATH was not read: stored traces are read only with no other work to do."));
    if (options.mode == Mode::map_line) {
        map_line(run, options);
    } else {
        restore_and_search(run, options);
    }
    return Scanned::something;
}

Analyzer make_analyzer() {
    return {.name = "kernel-bisector",
            .version = NPUDIAG_VERSION,
            .summary = phrase("From a failing PyPTO test to the kernel line and the Python line"),
            .help = phrase(
                "With --test-cmd, runs the test again and again with parts of its kernels turned off, until one\n"
                "statement is confirmed as the cause. Whatever it edits is put back afterwards.\n"
                "With --cce-file and --cce-line, only maps that line. With a PATH, reads the traces stored in it."),
            .options = declared_options(),
            .rules = declared_rules(),
            .validate = [](const Run& run) { read_options(run); },
            .scan = scan,
            .conclude = conclude_traces,
            .defaults_are_valid = true};
}

}  // namespace
}  // namespace npudiag::bisector

NPUDIAG_PLUGIN(npudiag::bisector::make_analyzer)
