#include <cassert>
#include <cstdint>

#include "../skim_and_whole.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/kit/text.hpp"
#include "report/error_finding.hpp"
#include "stacks/frame_kinds.hpp"

// Whatever the text, each error line that is no frame is counted once, and each error can be put into words.
// A skim claims nothing but what a whole reading finds.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace npudiag;
    using namespace npudiag::npuchk;
    LogParser parser;
    std::uint64_t number = 0;
    std::uint64_t least = 0;
    std::uint64_t most = 0;
    for (const std::string_view line : kit::split({reinterpret_cast<const char*>(data), size}, '\n')) {
        parser.feed({.text = line, .number = ++number});
        if (!parse_error_line(line)) continue;
        ++most;
        if (!line.starts_with("  ") && !line.starts_with("#####")) ++least;
    }
    const CoreLog log = parser.finish();
    std::uint64_t counted = 0;
    for (const LoggedError& error : log.errors) {
        ErrorGroup group{.first = error, .log_name = {"k", "0_0_cub"}, .count = error.count};
        for (const std::size_t index : error.stack) {
            Frame frame{log.frames.at(index).frame.symbol};
            frame.library = is_framework(frame);
            group.stack.location = group.stack.frames.size();
            group.stack.frames.push_back(frame);
        }
        const Finding finding = diagnose(group, false);
        assert(!finding.message.empty() && kit::parse_json(finding.facts.dump()).is_object());
        counted += finding.count;
    }
    assert(least <= counted && counted <= most);
    // The caller cuts lines at each CR.
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    assert(kit::contains(text, "\r") || compare_skim(text, 256).difference.empty());
    return 0;
}
