// Streams a text in blocks, and hands over the lines that hold a literal.
#pragma once

#include <cstdint>
#include <functional>

#include "input/literal_set.hpp"
#include "npudiag/abi.h"

namespace npudiag::host {

// Gives the next bytes; 0 at the end.
using ByteSource = std::function<std::size_t(char* buffer, std::size_t size)>;
using LineHandler = std::function<npudiag_next(const npudiag_line&)>;

struct SearchSizes {
    std::size_t line_bytes = 0;             // a longer line is searched in pieces, all with its number
    std::size_t block_bytes = 128U << 10U;  // stays in the L2 cache between the passes over it
};

// With no literals, every line. UTF-16, GBK, a byte order mark, CRLF and NUL padding are taken care of.
// Gives the number of the first line that had to be split at a place that may matter, or 0.
std::uint64_t search_lines(const ByteSource& source, const LiteralSet* literals, SearchSizes sizes,
                           const LineHandler& on_line);

}  // namespace npudiag::host
