#include "input/utf8_source.hpp"

#include <array>

namespace npudiag::host {

Utf8Source::Utf8Source(const ByteSource& source) : source_(source) {
    std::array<char, 64> start{};
    std::size_t size = 0;
    while (size < start.size()) {
        const std::size_t got = source_(start.data() + size, start.size() - size);
        if (got == 0) break;
        size += got;
    }
    const std::string_view head(start.data(), size);
    if (const char* encoding = kit::utf16_encoding(head)) {
        decoder_.emplace(encoding).feed(head, pending_);
    } else {
        pending_ = head;
    }
    if (pending_.starts_with("\xef\xbb\xbf")) skipped_bytes_ = taken_ = 3;
}

std::size_t Utf8Source::read(char* buffer, std::size_t size) {
    while (taken_ == pending_.size()) {
        const std::size_t got = source_(buffer, size);
        if (!decoder_ || got == 0) return got;
        pending_.clear();
        taken_ = 0;
        decoder_->feed({buffer, got}, pending_);
    }
    const std::size_t given = pending_.copy(buffer, size, taken_);
    taken_ += given;
    return given;
}

}  // namespace npudiag::host
