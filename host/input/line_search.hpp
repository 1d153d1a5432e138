// Streams a text in blocks, and hands over the lines that hold a literal.
#pragma once

#include <cstdint>
#include <functional>

#include "input/line_blocks.hpp"
#include "input/literal_set.hpp"
#include "npudiag/abi.h"

namespace npudiag::host {

using LineHandler = std::function<npudiag_next(const npudiag_line&)>;

struct SearchSizes {
    std::size_t line_bytes = 0;             // a longer line is searched in pieces, all with its number
    std::size_t block_bytes = 128U << 10U;  // stays in the L2 cache between the passes over it
};

struct Searched {
    std::uint64_t line_ends = 0;
    bool has_pieces = false;
    std::uint64_t first_torn_line = 0;  // that had to be split at a place that may matter; 0 if none
};

// Lets the caller look for texts of its own in the same pass: they are the literals from `first_sign` on.
struct BlockCheck {
    std::uint32_t first_sign = UINT32_MAX;
    // Asked before a block's lines are handed over. True if the source now gives the text anew, from `begin`.
    std::function<bool(std::uint64_t begin, std::uint64_t end, bool holds_sign)> starts_anew{};
};

// With no literals, every line. UTF-16, GBK, a byte order mark, CRLF and NUL padding are taken care of.
Searched search_lines(const ByteSource& source, const LiteralSet* literals, SearchSizes sizes,
                      const LineHandler& on_line);
// The same for a source that is past any byte order mark and is not UTF-16. It starts with a line, at `offset`.
Searched search_text(const ByteSource& source, std::uint64_t offset, const LiteralSet* literals, SearchSizes sizes,
                     const LineHandler& on_line, const BlockCheck& check = {});

}  // namespace npudiag::host
