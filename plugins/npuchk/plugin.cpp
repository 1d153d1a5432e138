#include <filesystem>

#include "npudiag/say.hpp"
#include "phases.hpp"
#include "report/error_classes.hpp"

namespace npudiag::npuchk {
namespace {

void validate(const Run& run) {
    for (const char* option : {"bin-dir", "source-dir"}) {
        for (const std::string& folder : run.texts(option)) {
            std::error_code ignored;
            if (!std::filesystem::is_directory(folder, ignored)) {
                throw UsageError(say("--{option}: {folder} is not a folder", {{"option", option}, {"folder", folder}}));
            }
        }
    }
}

std::vector<Rule> rules() {
    std::vector<Rule> all{
        {"stale-binary", Severity::warning, phrase("A program or library is not the build that wrote a log"),
         phrase("The logged frames do not fit the symbols or the code of the file that was found, so its source lines "
                "would be wrong. Only the logged function names are used.\n"
                "Usual cause: The kernel was rebuilt after the run, or npuchk/ holds logs of an earlier run with more "
                "cores.\n"
                "Fix: Delete npuchk/ and run the kernel again, or give the old build with --bin-dir.")},
        {"no-debug-info", Severity::warning, phrase("A program or library has no debug information"),
         phrase("Its frames have function names at most: no source lines, and no inlined calls.\n"
                "Usual cause: It was built without -g, or stripped when it was installed.\n"
                "Fix: Give the unstripped file with --bin-dir, or build with -g and run the kernel again.")}};
    for (const ErrorClass& known : error_classes()) all.push_back(class_rule(known.id));
    return all;
}

Analyzer make_analyzer() {
    return {
        .name = "npuchk",
        .version = NPUDIAG_VERSION,
        .summary =
            phrase("Memory and synchronisation errors of an Ascend C kernel run in CPU mode, at their source lines"),
        .help = phrase("Reads every *_npuchk.log under PATH, and reports each distinct error once. The program, its "
                       "libraries and their sources are looked for where the log says, then around the npuchk folder. "
                       "They are only read, never run."),
        .options = {{.name = "bin-dir",
                     .type = OptionType::path,
                     .help = phrase("Look here first, at any depth, for the program and libraries that ran"),
                     .value_name = "DIR",
                     .repeatable = true},
                    {.name = "source-dir",
                     .type = OptionType::path,
                     .help = phrase("Look here, at any depth, for source files that are not at their recorded paths"),
                     .value_name = "DIR",
                     .repeatable = true},
                    {.name = "keep-noise",
                     .type = OptionType::flag,
                     .help = phrase("Give errors that correct kernels log too their class's severity, not note")}},
        .rules = rules(),
        .validate = validate,
        .scan = scan,
        .conclude = conclude,
        .defaults_are_valid = true};
}

}  // namespace
}  // namespace npudiag::npuchk

NPUDIAG_PLUGIN(npudiag::npuchk::make_analyzer)
