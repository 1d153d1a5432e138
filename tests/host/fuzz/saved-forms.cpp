#include <algorithm>
#include <cassert>
#include <cstdint>

#include "forms/restored_text.hpp"
#include "npudiag/kit/json_parse.hpp"

using namespace npudiag::host;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text(data, data + size);
    const auto line_ends = std::ranges::count(text, '\n');
    if (const auto page = page_text(text)) assert(std::ranges::count(page->lines, '\n') == line_ends);
    if (const auto joined = unwrapped_lines(text)) assert(std::ranges::count(joined->lines, '\n') == line_ends + 1);
    if (const auto bare = without_line_numbers(text)) assert(std::ranges::count(bare->lines, '\n') >= line_ends);
    oldest_first(text);
    try {
        if (may_be_export(text)) exported_lines(text);
        notebook_outputs(text);
    } catch (const npudiag::kit::JsonError&) {
        return 0;
    }
    return 0;
}
