#include <cassert>

#include "input/line_search.hpp"
#include "input/sniff.hpp"

using namespace npudiag::host;

namespace {

std::string lines_found(std::string_view bytes, SearchSizes sizes) {
    static const LiteralSet literals({"ab", "ERROR", "core id is", "kernel execute failed"});
    std::string found;
    const auto source = [&](char* buffer, std::size_t size) {
        const std::size_t given = bytes.copy(buffer, size);
        bytes.remove_prefix(given);
        return given;
    };
    search_lines(source, &literals, sizes, [&](const npudiag_line& line) -> npudiag_next {
        found.append(std::to_string(line.number))
            .append(line.text, line.text_size)
            .append(line.before, line.before_size);
        return line.literal_count > 0 ? NPUDIAG_NEXT_LINE : NPUDIAG_NEXT_MATCH;
    });
    return found;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    sniff(bytes);
    lines_found(bytes, {16, 16});
    assert(lines_found(bytes, {1U << 24U, 7}) == lines_found(bytes, {1U << 24U, 4096}));
    return 0;
}
