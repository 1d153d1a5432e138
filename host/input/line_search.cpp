#include "input/line_search.hpp"

#include <algorithm>
#include <cstring>

#include "input/utf8_source.hpp"
#include "npudiag/kit/encoding.hpp"
#include "npudiag/utf8.hpp"

namespace npudiag::host {
namespace {

// Of the line that holds the byte `at`.
std::size_t start_of_line(std::string_view text, std::size_t at) {
    const auto* above = static_cast<const char*>(memrchr(text.data(), '\n', at));
    return above != nullptr ? static_cast<std::size_t>(above - text.data()) + 1 : 0;
}

class LineSearch {
public:
    LineSearch(LineBlocks& blocks, const LiteralSet* literals, const LineHandler& on_line, const BlockCheck& check)
        : blocks_(blocks), literals_(literals), on_line_(on_line), check_(check) {}

    Searched run(std::size_t block_bytes) {
        while (next_ != NPUDIAG_STOP) {
            const LineBlock block = blocks_.next(block_bytes);
            if (block.text.empty()) break;
            if (literals_ != nullptr && !find_hits(block)) {
                blocks_.rewind(block);
                continue;
            }
            searched_.has_pieces = searched_.has_pieces || block.is_piece;
            if (block.may_be_torn && searched_.first_torn_line == 0)
                searched_.first_torn_line = searched_.line_ends + 1;
            hand_over_lines(block);
            searched_.line_ends += block.survey.line_ends;
        }
        return searched_;
    }

private:
    bool wants_only_ascii() const { return literals_->is_ascii_before(check_.first_sign); }

    // False if the block must be read again.
    bool find_hits(const LineBlock& block) {
        literals_->find(block.text, hits_);
        if (!block.survey.is_plain && (!hits_.empty() || !wants_only_ascii())) search_converted(block.text);
        if (!check_.starts_anew) return true;
        const auto is_sign = [&](const LiteralSet::Hit& hit) { return hit.literal >= check_.first_sign; };
        const std::uint64_t begin = blocks_.offset_of(block.text.data());
        return !check_.starts_anew(begin, begin + block.text.size(), std::erase_if(hits_, is_sign) > 0);
    }

    // A log may mix encodings, so each line that is no UTF-8 is converted by itself, and its hits are those of its
    // text. ASCII stays as it is, so a line with no hit can gain one only of other literals.
    void search_converted(std::string_view text) {
        std::vector<LiteralSet::Hit> all;
        std::vector<LiteralSet::Hit> in_line;
        auto hit = hits_.begin();
        for (std::size_t at = 0; (at += utf8_valid_size(text.substr(at))) < text.size();) {
            const std::size_t begin = start_of_line(text, at);
            at = std::min(text.find('\n', at), text.size());
            for (; hit != hits_.end() && hit->offset < begin; ++hit) all.push_back(*hit);
            if (wants_only_ascii() && (hit == hits_.end() || hit->offset >= at)) continue;
            const auto converted = kit::gbk_to_utf8(without_padding(text.substr(begin, at - begin)));
            if (!converted) continue;
            while (hit != hits_.end() && hit->offset < at) ++hit;
            literals_->find(*converted, in_line);
            for (const LiteralSet::Hit& found : in_line) all.push_back({begin, found.literal});
        }
        hits_.insert(hits_.erase(hits_.begin(), hit), all.begin(), all.end());
    }

    void hand_over_lines(const LineBlock& block) {
        const std::string_view text = block.text;
        auto hit = hits_.begin();
        std::uint64_t number = searched_.line_ends + 1;
        for (std::size_t begin = 0; begin < text.size() && next_ != NPUDIAG_STOP; ++number) {
            if (literals_ != nullptr && next_ != NPUDIAG_NEXT_LINE) {
                if (hit == hits_.end()) break;
                const std::size_t skipped_bytes = start_of_line(text.substr(begin), hit->offset - begin);
                if (skipped_bytes > 0) number += survey_text(text.substr(begin, skipped_bytes)).line_ends;
                begin += skipped_bytes;
            }
            const std::size_t end = std::min(text.find('\n', begin), text.size());
            held_.clear();
            for (; hit != hits_.end() && hit->offset < end; ++hit) held_.push_back(hit->literal);
            npudiag_line line = blocks_.present(text.substr(begin, end - begin), block);
            line.number = number;
            if (line.text_size > 0 || end < text.size()) hand_over(line);
            begin = end + 1;
        }
    }

    void hand_over(npudiag_line& line) {
        if (held_.size() > 1) {
            std::sort(held_.begin(), held_.end());
            held_.erase(std::unique(held_.begin(), held_.end()), held_.end());
        }
        line.literals = held_.data();
        line.literal_count = held_.size();
        next_ = on_line_(line);
    }

    LineBlocks& blocks_;
    const LiteralSet* literals_;
    const LineHandler& on_line_;
    const BlockCheck& check_;
    Searched searched_;
    npudiag_next next_ = NPUDIAG_NEXT_MATCH;
    std::vector<LiteralSet::Hit> hits_;
    std::vector<std::uint32_t> held_;
};

}  // namespace

Searched search_lines(const ByteSource& source, const LiteralSet* literals, SearchSizes sizes,
                      const LineHandler& on_line) {
    Utf8Source text(source);
    return search_text([&](char* buffer, std::size_t size) { return text.read(buffer, size); }, text.skipped_bytes(),
                       literals, sizes, on_line);
}

Searched search_text(const ByteSource& source, std::uint64_t offset, const LiteralSet* literals, SearchSizes sizes,
                     const LineHandler& on_line, const BlockCheck& check) {
    LineBlocks blocks(source, offset, sizes.line_bytes);
    return LineSearch(blocks, literals, on_line, check).run(sizes.block_bytes);
}

}  // namespace npudiag::host
