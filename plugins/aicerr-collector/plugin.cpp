#include "npudiag/plugin.hpp"

#include "npudiag/kit/event.hpp"
#include "npudiag/say.hpp"
#include "phases.hpp"
#include "report/stored_incident.hpp"
#include "source/objdump.hpp"

namespace {

using npudiag::OptionType;
using npudiag::phrase;
using npudiag::say;
using npudiag::Severity;

std::vector<npudiag::Rule> rules() {
    return {
        {"aicore-error", Severity::error, phrase("A kernel stopped on an AI Core"),
         phrase("A task failed on the cube or vector cores of a device. The runtime logs a line for each core that "
                "stopped and one that names the kernel; the program sees the failure only at its next synchronisation, "
                "as 507015, 507035 or 507011, often under another operator's name.\n\n"
                "The usual cause is bad input, such as an index out of range or a freed tensor; next, a fault in the "
                "kernel's addressing or tiling. Faulty hardware is rare, and has error bits of its own.\n\n"
                "Start with the earliest error: later ones are often its results. `npudiag explain` knows each error "
                "code and identifier. aicerror_<n>/info.txt has the registers, arguments and tiling data, and "
                "collection/ beside it has the files to send to the kernel's author.")},
        {"card-keeps-failing", Severity::warning, phrase("Different kernels of different jobs stopped on one card"),
         phrase("A bug in a kernel follows that kernel to any card. Faults that stay on one card, whatever runs there, "
                "while its neighbours work, point at the card. It is seen only if the input holds the older jobs' "
                "plogs.")},
        {"args-overwritten", Severity::warning, phrase("A kernel's arguments changed while it ran"),
         phrase("The words of the kernel's arguments on the device differ from those that it was launched with. "
                "Nothing should write there.\n\n"
                "The usual cause is a write out of bounds, by this kernel or by one that ran beside it on another "
                "stream.\n\n"
                "The new value often shows who wrote it: 0x3c003c00, say, is a row of float16 ones. Running the "
                "kernels under mssanitizer finds such writes.")},
        {"bad-address", Severity::warning, phrase("A tensor of the failed kernel could not be read"),
         phrase("After the failure the dumper could not copy one of the kernel's tensors from the device, so the "
                "kernel likely could not reach it either. The dump holds filler in its place.\n\n"
                "The usual cause is memory that was freed before the kernel ran, a pointer of the host or of another "
                "device, or a size beyond the allocation.\n\n"
                "Check the code that allocates this tensor, and that it lives until the stream is synchronised.")},
        {"kernel-mismatch", Severity::warning, phrase("The kernel object on disk is not the one that was loaded"),
         phrase("The dumper saves the binary that the process had loaded (_host.o) and copies the object that it finds "
                "for it on disk. Here their names belong to different kernels. Only the loaded one is used for the "
                "source line.\n\n"
                "The usual cause is a stale kernel cache, or two operator packages that provide the same operator.\n\n"
                "Clear kernel_meta, and check ASCEND_OPP_PATH and ASCEND_CUSTOM_OPP_PATH.")},
        {"atomic-not-cleared", Severity::note, phrase("No sign that an atomic kernel's output was cleared"),
         phrase("The kernel's JSON says that it adds into memory which another task must clear first, and the logs "
                "have no AtomicLaunchKernelWithFlag line for its node. That line is logged only at level INFO.\n\n"
                "If INFO logs were on, the graph lacks a MemSet or AtomicAddrClean node before this one.\n\n"
                "Run again with ASCEND_GLOBAL_LOG_LEVEL=1; if the line is still missing, report the graph to the "
                "framework's maintainers.")},
    };
}

void validate(const npudiag::Run& run) {
    if (run.integer("device") < 0) throw npudiag::UsageError(phrase("--device must be 0 or more"));
    if (run.given("objdump") && !aicerr::is_program(run.text("objdump"))) {
        throw npudiag::UsageError(
            say("--objdump: there is no program '{program}'", {{"program", run.text("objdump")}}));
    }
}

void explain(const npudiag::Run& run, std::string_view id) {
    for (const npudiag::Rule& rule : aicerr::explanations_of(id)) run.declare(rule);
}

npudiag::Analyzer make_analyzer() {
    return {
        .name = "aicerr-collector",
        .version = NPUDIAG_VERSION,
        .summary = phrase("AI Core errors: which kernel failed, where and why, with its files collected"),
        .help = phrase(
            "Reads plogs, device logs and console text. It finds the dump, the kernel's files and the graph by name "
            "or content anywhere in the input, and writes aicerror_<n>/info.txt and collection/ for each error."),
        .after = {"dump-parser"},
        .options = {{.name = "device",
                     .type = OptionType::integer,
                     .help = phrase("Only the errors of this device"),
                     .value_name = "N"},
                    {.name = "no-collect",
                     .type = OptionType::flag,
                     .help = phrase("Copy no files; still write info.txt")},
                    {.name = "collect-limit",
                     .type = OptionType::size,
                     .help = phrase("Once this much is copied, collect no further error"),
                     .default_value = "4GiB"},
                    {.name = "objdump",
                     .help = phrase("CANN's llvm-objdump or cce-objdump, for the instructions at the PC"),
                     .value_name = "PROGRAM",
                     .active = true}},
        .rules = rules(),
        .validate = validate,
        .scan = aicerr::scan,
        .conclude = aicerr::conclude,
        .explain = explain,
        .needs = {npudiag::kit::judge_name},
        .defaults_are_valid = true,
        .concludes_from = {aicerr::process_record_kind},
    };
}

}  // namespace

NPUDIAG_PLUGIN(make_analyzer)
