#include "forms/own_reports.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "input/literal_set.hpp"
#include "input/report_shapes.hpp"
#include "npudiag/kit/text.hpp"
#include "system/terminal.hpp"

namespace npudiag::host {
namespace {

// How far a sign may lie from its report's start.
constexpr std::size_t lead_bytes = 16U << 10U;

// srun, compose and kubectl put a task or a time before each line. Its digits may change.
std::optional<std::string_view> after_prefix(std::string_view line, std::string_view prefix) {
    const auto is_alike = [](char a, char b) { return a == b || (kit::is_digit(a) && kit::is_digit(b)); };
    const std::size_t size = std::min(line.size(), prefix.size());
    if (!std::ranges::equal(line.substr(0, size), prefix.substr(0, size), is_alike) ||
        !kit::trim(prefix.substr(size)).empty())
        return std::nullopt;
    return line.substr(size);
}

class ReportFinder {
public:
    explicit ReportFinder(std::string_view text) : text_(text) {
        for (std::size_t at = 0; at < text.size(); at = std::min(text.find('\n', at), text.size()) + 1)
            starts_.push_back(at);
        starts_.push_back(text.size());
    }

    std::vector<ByteRange> find() {
        std::vector<ByteRange> reports;
        for (std::size_t at = 0, free = 0; at + 1 < starts_.size();) {
            reached_ = at + 1;
            if (const Lines report = report_round(at, free); report.end > at) {
                reports.push_back({starts_[report.first], starts_[report.end]});
                free = reached_ = report.end;
            }
            at = reached_;
        }
        return reports;
    }

private:
    struct Lines {
        std::size_t first = 0;
        std::size_t end = 0;
    };

    std::string line(std::size_t at) const {
        std::string plain = without_colours(text_.substr(starts_[at], starts_[at + 1] - starts_[at]));
        plain.erase(plain.find_last_not_of("\r\n") + 1);
        return plain;
    }

    // The lines from `free` on are in no earlier report.
    Lines report_round(std::size_t at, std::size_t free) {
        const std::string text = line(at);
        if (const auto shape = document_shape_that_starts_with(text)) return {at, end_of(*shape, at, "")};
        const std::size_t opening = start_of_first_section(text);
        if (opening == std::string::npos || at == free) return {};
        const std::string_view prefix = std::string_view(text).substr(0, opening);
        if (after_prefix(line(at - 1), prefix) != "") return {};
        // The verdict lies above the empty line, and nothing marks its start.
        Lines best;
        for (std::size_t first = at - 1 - std::min(at - 1 - free, most_verdict_lines); first < at; ++first) {
            if (first + 1 < at && after_prefix(line(first), prefix).value_or("").empty()) continue;
            if (const std::size_t end = end_of(*text_report_shape(), first, prefix); end > best.end)
                best = {first, end};
        }
        return best;
    }

    // 0 if no report starts at `first`.
    std::size_t end_of(ReportShape& shape, std::size_t first, std::string_view prefix) {
        std::size_t end = 0;
        std::size_t at = first;
        for (; at + 1 < starts_.size(); ++at) {
            const std::string text = line(at);
            const std::optional<std::string_view> own = after_prefix(text, prefix);
            const Fit fit = own ? shape.take(*own, true) : Fit::no;
            if (fit == Fit::no) break;
            if (fit == Fit::whole) end = at + 1;
        }
        // What only looked like a report is not tried again from each of its lines.
        reached_ = std::max(reached_, at);
        return end;
    }

    std::string_view text_;
    std::vector<std::size_t> starts_;  // of each line, and the end
    std::size_t reached_ = 0;
};

bool has_a_sign(std::string_view text) {
    if (text.size() < lead_bytes)
        return std::ranges::any_of(signs_of_reports(),
                                   [&](const std::string& sign) { return kit::contains(text, sign); });
    static const LiteralSet signs(signs_of_reports());
    std::vector<LiteralSet::Hit> hits;
    signs.find(text, hits);
    return !hits.empty();
}

}  // namespace

const std::vector<std::string>& signs_of_reports() {
    static const std::vector<std::string> signs{"npudiag explain ",       "   help: ",      "   建议：",
                                                "Other jobs that failed", "其他失败的作业", "\"analyzer\"",
                                                "<title>npudiag: ",       "## npudiag ",    "sarif-schema-2"};
    return signs;
}

std::vector<ByteRange> find_own_reports(std::string_view text) {
    return has_a_sign(text) ? ReportFinder(text).find() : std::vector<ByteRange>();
}

std::size_t WithoutOwnReports::read(char* buffer, std::size_t size) {
    while (given_ == settled_ && !has_ended_) settle_more();
    const std::size_t got = text_.copy(buffer, std::min(size, settled_ - given_), given_);
    given_ += got;
    return got;
}

void WithoutOwnReports::settle_more() {
    constexpr std::size_t block_bytes = 128U << 10U;
    // How far a sign may lie from the next.
    constexpr std::size_t gap_bytes = 512U << 10U;
    constexpr std::size_t largest_report_bytes = 16U << 20U;
    const auto last = [&](std::size_t size) {
        return std::string_view(text_).substr(text_.size() - std::min(text_.size(), size));
    };
    text_.erase(0, std::exchange(given_, 0));
    // A short log should not cost a whole block of memory.
    append(std::clamp(8 * text_.size(), lead_bytes / 2, block_bytes));
    if (has_a_sign(text_)) {
        while (!has_ended_ && text_.size() < largest_report_bytes && has_a_sign(last(gap_bytes))) append(gap_bytes);
        for (const ByteRange& report : ReportFinder(text_).find()) {
            const std::span lines(text_.data() + report.begin, text_.data() + report.end);
            std::ranges::replace_if(lines, [](char c) { return c != '\n'; }, '\r');
            has_found_any_ = true;
        }
    }
    settled_ = text_.size() - (has_ended_ ? 0 : last(lead_bytes).size());
}

void WithoutOwnReports::append(std::size_t size) {
    const std::size_t had = text_.size();
    text_.resize(had + size);
    const std::size_t got = source_(text_.data() + had, size);
    text_.resize(had + got);
    has_ended_ = got == 0;
}

SearchedText::SearchedText(FileText& text, bool waits_for_sign) : text_(text), plain_(text.from(text.start())) {
    if (!waits_for_sign) filter_.emplace(plain_);
}

bool SearchedText::starts_anew(std::uint64_t begin, std::uint64_t end, bool holds_sign) {
    if (filter_) return false;
    ahead_.resize(lead_bytes);
    if (!holds_sign && !has_a_sign({ahead_.data(), text_.read(end, ahead_.data(), ahead_.size())})) return false;
    filter_.emplace(text_.from(begin));
    return true;
}

}  // namespace npudiag::host
