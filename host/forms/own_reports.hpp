// npudiag's reports within a log, as `launch 2>&1 | tee` and `>>` leave them. They quote errors, but are none.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/file_text.hpp"
#include "input/line_blocks.hpp"
#include "npudiag/say.hpp"

namespace npudiag::host {

constexpr const char* remark_on_own_reports =
    phrase("Some logs also hold reports of npudiag, whose lines were passed over.");

// A report that has findings holds one of these near its start, and few other texts do.
const std::vector<std::string>& signs_of_reports();

struct ByteRange {
    std::size_t begin = 0;
    std::size_t end = 0;
};

// Whole lines, in order.
std::vector<ByteRange> find_own_reports(std::string_view text);

// A text in which the reports' lines are filled with CRs. They read as empty, and all else keeps its place.
class WithoutOwnReports {
public:
    explicit WithoutOwnReports(ByteSource source) : source_(std::move(source)) {}

    // As a ByteSource.
    std::size_t read(char* buffer, std::size_t size);
    bool has_found_any() const { return has_found_any_; }

private:
    void settle_more();
    void append(std::size_t size);

    ByteSource source_;
    std::string text_;
    std::size_t given_ = 0;
    std::size_t settled_ = 0;  // what follows may yet turn out to be the start of a report
    bool has_ended_ = false;
    bool has_found_any_ = false;
};

// A file's text without reports, for a search. Hardly a log has one, and looking for them is a search of its own. So
// where the search looks for the signs too, and can go back, it gets the text as it is until a sign comes near.
class SearchedText {
public:
    SearchedText(FileText& text, bool waits_for_sign);

    // As a ByteSource.
    std::size_t read(char* buffer, std::size_t size) {
        return filter_ ? filter_->read(buffer, size) : plain_(buffer, size);
    }
    // As BlockCheck::starts_anew.
    bool starts_anew(std::uint64_t begin, std::uint64_t end, bool holds_sign);
    bool had_reports() const { return filter_ && filter_->has_found_any(); }

private:
    FileText& text_;
    ByteSource plain_;
    std::optional<WithoutOwnReports> filter_;
    std::string ahead_;
};

}  // namespace npudiag::host
