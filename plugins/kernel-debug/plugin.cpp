#include "npudiag/kit/event.hpp"
#include "npudiag/say.hpp"
#include "phases.hpp"

namespace npudiag::debug {
namespace {

std::vector<Rule> rules() {
    return {
        {"kernel-assert", Severity::error, phrase("An assert in an Ascend C kernel failed"),
         phrase("The kernel wrote the assert's record and then stopped itself, so the AI Core error beside it is a "
                "consequence.\n"
                "Usually the kernel was given an index, a size or tiling data that it does not accept.\n"
                "Print the values that the assert tests, and follow them back to the inputs.")},
        {"kernel-non-finite", Severity::warning, phrase("A tensor that a kernel dumped holds NaN or Inf"),
         phrase("This is the first such dump of its desc on its core; dumps count from 0. The findings come in the "
                "order of the dumps.\n"
                "Usual causes are an overflow of float16, a division by zero, and memory that was dumped before it was "
                "filled.\n"
                "Compare it with the dump before it, and put DumpTensor calls between the two.")},
        {"kernel-output-lost", Severity::warning, phrase("A kernel wrote more debug output than its block holds"),
         phrase("Each core has a block of fixed size in the workspace, and a record that does not fit is dropped.\n"
                "Print or dump less, such as only in one block or one pass of a loop.")},
        {"kernel-output", Severity::note, phrase("The prints, tensors and time stamps of one core"),
         phrase("Its text, its time stamps as CSV and a numpy file for each tensor are in kernel-debug/ of the stored "
                "run.\n"
                "Cycles are of the system counter, at 50 MHz, or 1 GHz on architecture 3510; the file does not say "
                "which.")},
        {"kernel-summary", Severity::note, phrase("Totals of the kernels' debug output"),
         phrase("How many prints, tensors and time stamps were read. A core counts once for each file that holds it.")},
    };
}

void validate(const Run& run) {
    if (run.integer("max-tensor-files") < 0) throw UsageError(say("--max-tensor-files must be 0 or more"));
}

Analyzer make_analyzer() {
    return {
        .name = analyzer_name,
        .version = NPUDIAG_VERSION,
        .summary = phrase("The printf, DumpTensor, assert and time stamp output of Ascend C kernels"),
        .help = phrase(
            "Reads asc_kernel_data_*.bin, operator dumps with a workspace, and workspaces taken out of one. Text, CSV "
            "and numpy files are written to OUT/kernel-debug/."),
        .after = {"known-issues"},
        .options = {{.name = "max-tensor-files",
                     .type = OptionType::integer,
                     .help = phrase("Write at most this many tensors, and the first of each desc that has NaN or Inf"),
                     .default_value = "10000",
                     .value_name = "N"}},
        .rules = rules(),
        .validate = validate,
        .scan = scan,
        .conclude = conclude,
        .needs = {kit::judge_name},
        .defaults_are_valid = true};
}

}  // namespace
}  // namespace npudiag::debug

NPUDIAG_PLUGIN(npudiag::debug::make_analyzer)
