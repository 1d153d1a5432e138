// A file's text by offset: inflated, with UTF-16 converted, and without a tail that was never written.
#pragma once

#include <cstdint>
#include <functional>

#include "input/content.hpp"
#include "input/utf8_source.hpp"

namespace npudiag::host {

class FileText {
public:
    // Told of each read of the content, by its end and size. If it gives false, the text ends there.
    using OnRead = std::function<bool(std::uint64_t end, std::size_t size)>;

    FileText(Content& content, OnRead on_read);
    FileText(const FileText&) = delete;
    FileText& operator=(const FileText&) = delete;

    // Past the byte order mark.
    std::uint64_t start() const { return utf8_.skipped_bytes(); }
    bool is_converted() const { return utf8_.converts(); }
    // Its text lies on disk as it is.
    bool can_seek() const { return !is_converted() && !content_.is_packed(); }
    // Gives 0 at the end. Offsets may go back only if it can seek.
    std::size_t read(std::uint64_t offset, char* buffer, std::size_t size);
    ByteSource from(std::uint64_t offset);

private:
    std::size_t read_content(std::uint64_t offset, char* buffer, std::size_t size);

    Content& content_;
    OnRead on_read_;
    std::uint64_t content_end_ = UINT64_MAX;
    ByteSource in_order_;
    Utf8Source utf8_;
    std::uint64_t converted_offset_;
};

}  // namespace npudiag::host
