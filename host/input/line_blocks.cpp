#include "input/line_blocks.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "input/plain_text.hpp"
#include "npudiag/kit/encoding.hpp"

namespace npudiag::host {
namespace {

const char* find_last(const char* begin, const char* end, char wanted) {
    return static_cast<const char*>(memrchr(begin, wanted, static_cast<std::size_t>(end - begin)));
}

bool starts_as_json(std::string_view line) {
    const std::size_t value = line.find_first_not_of("[{ ");
    return value != 0 && value != std::string_view::npos && line[value] == '"';
}

// Inside a JSON string a quote is escaped, so one after a comma is the edge of a string.
const char* find_last_json_edge(const char* begin, const char* end) {
    const std::string_view text(begin, static_cast<std::size_t>(end - begin));
    for (const std::string_view edge : {",\"", ", \"", "},{\"", "}, {\""}) {
        if (const std::size_t at = text.rfind(edge); at != std::string_view::npos) return begin + at;
    }
    return nullptr;
}

}  // namespace

std::string_view without_padding(std::string_view line) {
    while (!line.empty() && (line.back() == '\r' || line.back() == '\0')) line.remove_suffix(1);
    while (!line.empty() && line.front() == '\0') line.remove_prefix(1);
    return line;
}

LineBlock LineBlocks::next(std::size_t block_bytes) {
    block_bytes = std::min(block_bytes, line_bytes_);
    for (;;) {
        make_room(block_bytes);
        char* const fresh = buffer_.get() + end_;
        const std::size_t got = source_(fresh, block_bytes);
        end_ += got;
        if (got == 0) return take_up_to(fresh);
        if (const char* line_end = find_last(fresh, fresh + got, '\n')) {
            is_within_line_ = false;
            return take_up_to(line_end + 1);
        }
        if (end_ - start_ > line_bytes_) return take_piece();
    }
}

void LineBlocks::restart(std::uint64_t offset) {
    buffer_offset_ = offset;
    start_ = end_ = 0;
}

npudiag_line LineBlocks::present(std::string_view line, const LineBlock& block) {
    std::string_view text = without_padding(line);
    if (!block.survey.is_plain) {
        if (std::optional<std::string> converted = kit::gbk_to_utf8(text)) text = converted_ = std::move(*converted);
    }
    const std::size_t before = std::min(static_cast<std::size_t>(line.data() - buffer_.get()), before_bytes);
    return {sizeof(npudiag_line), 0, offset_of(line.data()), text.data(), text.size(), line.data() - before, before};
}

// Keeps the unfinished line and the text above it.
void LineBlocks::make_room(std::size_t block_bytes) {
    const std::size_t dropped = start_ - std::min(start_, before_bytes);
    const std::size_t kept = end_ - dropped;
    if (kept + block_bytes > capacity_) {
        capacity_ = 2 * kept + 2 * before_bytes + block_bytes;
        auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
        std::copy_n(buffer_.get() + dropped, kept, larger.get());
        buffer_ = std::move(larger);
    } else if (dropped > 0) {
        std::memmove(buffer_.get(), buffer_.get() + dropped, kept);
    }
    buffer_offset_ += dropped;
    start_ -= dropped;
    end_ = kept;
}

LineBlock LineBlocks::take_up_to(const char* end) {
    char* const begin = buffer_.get() + start_;
    const auto size = static_cast<std::size_t>(end - begin);
    start_ += size;
    const LineBlock block{{begin, size}, survey_text({begin, size})};
    if (!block.survey.is_plain) restore_plain_text({begin, size});
    return block;
}

// Progress bars and NUL padding make endless lines, but no message spans a CR or a NUL. A profiler's trace is
// one line of JSON, and no message spans two of its strings.
LineBlock LineBlocks::take_piece() {
    const char* const end = buffer_.get() + end_;
    const char* const middle = end - (end_ - start_) / 2;
    if (!std::exchange(is_within_line_, true))
        long_line_is_json_ = starts_as_json({buffer_.get() + start_, end_ - start_});
    const char* harmless = long_line_is_json_ ? find_last_json_edge(middle, end) : nullptr;
    for (const char byte : {'\0', '\r'}) {
        if (harmless == nullptr) harmless = find_last(middle, end, byte);
    }
    LineBlock piece = take_up_to(harmless != nullptr ? harmless + 1 : end);
    piece.is_piece = true;
    piece.may_be_torn = harmless == nullptr;
    return piece;
}

}  // namespace npudiag::host
