#include "hits/part_search.hpp"

#include <protozero/varint.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <span>
#include <system_error>

#include "input/file_text.hpp"
#include "input/line_search.hpp"

namespace npudiag::host {
namespace {

class PageWriter {
public:
    PageWriter(HitFileWriter& out, std::vector<HitPage>& pages) : out_(out), pages_(pages) {}

    void add(const npudiag_line& line) {
        constexpr std::size_t page_bytes = 256U << 10U;
        if (size_ == 0) page_ = {{}, offset_, number_};
        const std::size_t most_bytes = (3 + line.literal_count) * protozero::max_varint_length;
        if (bytes_.size() < size_ + most_bytes) bytes_.resize(2 * (size_ + most_bytes));
        put(line.offset - std::exchange(offset_, line.offset));
        put(line.number - std::exchange(number_, line.number));
        put(line.literal_count);
        for (const std::uint32_t literal : std::span(line.literals, line.literal_count)) {
            put(literal);
            if (literal >= is_in_page_.size()) is_in_page_.resize(literal + 1);
            if (std::exchange(is_in_page_[literal], 1) == 0) page_.literals.push_back(literal);
        }
        if (size_ >= page_bytes) flush();
    }

    void flush() {
        if (size_ == 0) return;
        page_.lines = out_.add({bytes_.data(), std::exchange(size_, 0)});
        pages_.push_back(page_);
        is_in_page_.clear();
    }

private:
    void put(std::uint64_t value) {
        size_ += static_cast<std::size_t>(protozero::add_varint_to_buffer(bytes_.data() + size_, value));
    }

    HitFileWriter& out_;
    std::vector<HitPage>& pages_;
    HitPage page_;
    std::vector<std::uint8_t> is_in_page_;  // by literal
    std::string bytes_;
    std::size_t size_ = 0;
    std::uint64_t offset_ = 0;
    std::uint64_t number_ = 0;
};

// Keeps the blocks around each hit, so that no analyzer inflates or converts the file again to get there.
class TextKeeper {
public:
    TextKeeper(HitFileWriter& out, std::vector<KeptText>& kept) : out_(out), kept_(kept) {}

    void add_block(std::uint64_t offset, std::string_view bytes) {
        constexpr std::size_t most_recent_blocks = 4;
        if (recent_.size() == most_recent_blocks) recent_.pop_front();
        recent_.emplace_back(offset, bytes);
        if (offset < wanted_end_) keep_from(offset);
    }

    void add_hit(const npudiag_line& line) {
        // A traceback, and the lines that tell whether a process went on.
        constexpr std::uint64_t after_bytes = 256U << 10U;
        wanted_end_ = line.offset + line.text_size + after_bytes;
        keep_from(line.offset - std::min<std::uint64_t>(line.offset, 2 * LineBlocks::before_bytes));
    }

private:
    void keep_from(std::uint64_t least_offset) {
        for (; !recent_.empty(); recent_.pop_front()) {
            const auto& [offset, bytes] = recent_.front();
            if (offset + bytes.size() > least_offset && out_.has_room_for_text())
                kept_.push_back({out_.add(bytes), offset});
        }
    }

    HitFileWriter& out_;
    std::vector<KeptText>& kept_;
    std::deque<std::pair<std::uint64_t, std::string>> recent_;
    std::uint64_t wanted_end_ = 0;
};

// `part.end` if no line starts in it.
std::uint64_t first_line_in(FileText& text, FilePart part) {
    if (part.begin == 0) return text.start();
    std::array<char, 4096> block{};
    for (std::uint64_t offset = part.begin - 1; offset < part.end;) {
        const std::string_view read(block.data(), text.read(offset, block.data(), block.size()));
        if (read.empty()) break;
        if (const std::size_t at = read.find('\n'); at != std::string_view::npos)
            return std::min(offset + at + 1, part.end);
        offset += read.size();
    }
    return part.end;
}

// Up to the end of the last line that starts in the part.
class PartSource {
public:
    PartSource(FileText& text, FilePart part) : text_(text), end_(part.end), offset_(first_line_in(text, part)) {
        has_ended_ = offset_ >= end_;
    }

    std::uint64_t offset() const { return offset_; }

    std::size_t read(char* buffer, std::size_t size) {
        constexpr std::uint64_t beyond_bytes = 4096;
        if (has_ended_) return 0;
        const std::uint64_t left = end_ - std::min(end_, offset_ + 1);
        std::size_t got = text_.read(offset_, buffer, left < size ? std::min(size, left + beyond_bytes) : size);
        if (const std::size_t at = std::string_view(buffer, got).find('\n', left); at != std::string_view::npos) {
            got = at + 1;
            has_ended_ = true;
        }
        offset_ += got;
        return got;
    }

private:
    FileText& text_;
    std::uint64_t end_;
    std::uint64_t offset_;
    bool has_ended_ = false;
};

}  // namespace

std::optional<PartHits> PartSearch::run(const InputFile& file, FilePart part, const SharedLiterals& literals) const {
    PartHits found;
    bool is_stopped = false;
    Content content(file, limits.unpacked_bytes);
    FileText text(content, [&](std::uint64_t end, std::size_t size) {
        if (size > 0) found.hits.content_bytes = std::max(found.hits.content_bytes, end);
        is_stopped = is_stopped || !on_read(size);
        return !is_stopped;
    });
    const bool can_seek = text.can_seek();
    if (!can_seek && part.begin > 0) return found;
    PartSource source(text, can_seek ? part : FilePart{});
    found.hits.text_start = source.offset();

    PageWriter pages(out, found.hits.pages);
    TextKeeper keeper(out, found.hits.kept);
    const auto read = [&](char* buffer, std::size_t size) {
        const std::size_t got = source.read(buffer, size);
        if (got > 0) found.hits.text_end = source.offset();
        if (got > 0 && !can_seek) keeper.add_block(source.offset() - got, {buffer, got});
        return got;
    };
    const auto on_line = [&](const npudiag_line& line) -> npudiag_next {
        for (const std::uint32_t literal : std::span(line.literals, line.literal_count))
            is_stopped = is_stopped || literals.is_sign_of_report[literal];
        if (is_stopped) return NPUDIAG_STOP;
        pages.add(line);
        if (!can_seek) keeper.add_hit(line);
        return NPUDIAG_NEXT_MATCH;
    };
    try {
        // Well within the limit, so that no line is whole here which an analyzer's own pass would split.
        const Searched searched = search_text(read, source.offset(), &literals.set, {limits.line_bytes / 2}, on_line);
        pages.flush();
        found.line_ends = searched.line_ends;
        if (searched.has_pieces || content.problem() || is_stopped) return std::nullopt;
    } catch (const std::system_error&) {
        return std::nullopt;
    }
    return found;
}

}  // namespace npudiag::host
