// Cuts a stream of text into blocks of whole lines, and keeps the text above each.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "input/text_survey.hpp"
#include "npudiag/abi.h"

namespace npudiag::host {

// Gives the next bytes; 0 at the end.
using ByteSource = std::function<std::size_t(char* buffer, std::size_t size)>;

struct LineBlock {
    std::string_view text;  // with colours and no-break spaces undone; empty at the end
    TextSurvey survey;
    bool is_piece = false;     // of a line that is too long
    bool may_be_torn = false;  // that piece ends at a place that may matter
};

class LineBlocks {
public:
    static constexpr std::size_t before_bytes = 4096;

    // `offset` is where the source stands in the text. A line of more than `line_bytes` comes in pieces.
    LineBlocks(ByteSource source, std::uint64_t offset, std::size_t line_bytes)
        : source_(std::move(source)), line_bytes_(line_bytes), buffer_offset_(offset) {}

    // Reads about `block_bytes`. The block before is no longer valid.
    LineBlock next(std::size_t block_bytes);
    // The source has been moved to `offset`.
    void restart(std::uint64_t offset);
    // The source has been moved back to the start of the latest block. The text above it is kept.
    void rewind(const LineBlock& block) { start_ = end_ = static_cast<std::size_t>(block.text.data() - buffer_.get()); }

    std::uint64_t offset_of(const char* place) const {
        return buffer_offset_ + static_cast<std::uint64_t>(place - buffer_.get());
    }
    // A line of the block as a plugin gets it, less its number and literals. `line` has no LF. Valid until the next
    // call.
    npudiag_line present(std::string_view line, const LineBlock& block);

private:
    void make_room(std::size_t block_bytes);
    LineBlock take_up_to(const char* end);
    LineBlock take_piece();

    ByteSource source_;
    std::size_t line_bytes_;
    std::unique_ptr<char[]> buffer_;
    std::size_t capacity_ = 0;
    std::size_t start_ = 0;  // of the first line not yet given
    std::size_t end_ = 0;
    std::uint64_t buffer_offset_;
    bool is_within_line_ = false;
    bool long_line_is_json_ = false;
    std::string converted_;
};

// Without CR and NUL padding.
std::string_view without_padding(std::string_view line);

}  // namespace npudiag::host
