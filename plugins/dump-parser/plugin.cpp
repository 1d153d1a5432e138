#include "npudiag/plugin.hpp"

#include "conclude.hpp"
#include "npudiag/kit/event.hpp"
#include "npudiag/say.hpp"
#include "scan.hpp"
#include "settings.hpp"

namespace {

using npudiag::phrase;
using npudiag::Severity;

std::vector<npudiag::Rule> rules() {
    return {
        {"overflow", Severity::error, phrase("Overflow detection recorded an overflow in a task"),
         phrase(
             "An Opdebug file says that a unit of the chip overflowed, in which task, and for AI Cores in what kind of "
             "operation.\nUsually float16 met a value above 65504: a large loss scale, an exponential, or a long sum.\n"
             "Check the range of the operator's inputs in its own dump, then scale them or compute in float32. Some "
             "chips saturate, so that dump may hold no Inf.")},
        {"first-non-finite", Severity::warning,
         phrase("The earliest operator that turned finite inputs into NaN or Inf"),
         phrase("Of a job's data dumps with NaN or Inf in an output and none in an input, this has the earliest dump "
                "time. Operators that were not dumped cannot be judged, and machines' clocks may differ.\nUsual "
                "causes: a division by zero, a logarithm or root of a negative number, an overflow of float16, or an "
                "output that the kernel did not fill. A mask holds -Inf on purpose, so -Inf alone gives way to a later "
                "NaN unless it led to one.\nLoad the operator's inputs with numpy, and repeat its arithmetic.")},
        {"non-finite", Severity::warning, phrase("A tensor holds NaN or Inf"),
         phrase("The counts and the first flat index are of the array as written.\nIn an input, the values come from "
                "an earlier operator. In an output of an exception dump they may only be memory that the kernel never "
                "reached. In a blocked format they may lie in padding, which --layout original leaves out.\nFollow the "
                "values back to the first-non-finite finding.")},
        {"bad-address", Severity::warning, phrase("The runtime could not dump an argument at its address"),
         phrase("The exception dump's own log says that an argument which should hold data has a null or invalid "
                "address.\n"
                "Usually a tensor was never allocated, or was freed before the kernel ran.\nCheck each argument of the "
                "launch, and keep its memory alive until the stream has been synchronised.")},
        {"size-mismatch", Severity::warning, phrase("A tensor has fewer bytes than its type and shape need"),
         phrase(
             "Its whole elements are written as a flat array.\nThis is normal for one thread's slice of an FFTS+ task. "
             "Otherwise the type given with --dtype is too wide, or the framework's shape and buffer disagree, and the "
             "kernel may have run past the buffer's end.\nCheck the type, then the shape that the operator was "
             "given.")},
        {"near-limit", Severity::note, phrase("A tensor has a value within a tenth of its type's limit"),
         phrase("The tensor is finite, but a value is above 0.9 of the type's largest or below 0.9 of its least.\nIn "
                "floats that is a mask, saturation or a coming overflow; in integers often uninitialised memory, or -1 "
                "read as unsigned.\nIf it is not meant, find the operator that produced it.")},
        {"dump", Severity::note, phrase("A dump file and its tensors"),
         phrase("One for each dump whose header could be read: its operator and task, and each tensor's type, shape, "
                "statistics and file.\nTensors with no type stay raw; give theirs with --dtype or --kernel-json.")},
        {"dump-summary", Severity::note, phrase("Totals of a run with many dumps"),
         phrase("How many dumps and tensors were read, how many hold NaN or Inf, and how many could not be checked "
                "because they have no payload, or no type that can be decoded.")},
    };
}

npudiag::Analyzer make_analyzer() {
    namespace dump = npudiag::dump;
    return {
        .name = dump::analyzer_name,
        .version = NPUDIAG_VERSION,
        .summary = phrase("Turns operator dumps into numpy files and statistics, and finds where NaN or Inf starts"),
        .help = phrase(
            "Reads exception dumps, data dumps and overflow records, with no CANN installed. PATH is one dump or "
            "any folder above them. Tensors are written to OUT/dump-parser/."),
        .after = {npudiag::kit::judge_name},
        .options = dump::declared_options(),
        .rules = rules(),
        .validate = [](const npudiag::Run& run) { dump::read_settings(run); },
        .scan = dump::scan,
        .conclude = dump::conclude,
        .defaults_are_valid = true,
    };
}

}  // namespace

NPUDIAG_PLUGIN(make_analyzer)
