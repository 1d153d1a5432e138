#include "npudiag/kit/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

#include "npudiag/say.hpp"

namespace npudiag::kit {
namespace {

template <class Number>
std::optional<Number> parse_whole(std::string_view text, int base) {
    Number number = 0;
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, number, base);
    if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
    return number;
}

// Two letters swapped count as one slip.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> above(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    for (std::size_t j = 0; j <= b.size(); ++j) row[j] = j;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row[b.size()];
}

}  // namespace

std::string_view trim(std::string_view text) {
    const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    pieces.reserve(8);
    for (;;) {
        const std::size_t end = text.find(separator);
        pieces.push_back(text.substr(0, end));
        if (end == std::string_view::npos) return pieces;
        text.remove_prefix(end + 1);
    }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string joined;
    for (std::size_t at = 0; at < parts.size(); ++at) joined.append(at == 0 ? "" : separator).append(parts[at]);
    return joined;
}

std::optional<std::string_view> after(std::string_view text, std::string_view marker) {
    const std::size_t at = find_part(text, marker);
    if (at == std::string_view::npos) return std::nullopt;
    return text.substr(at + marker.size());
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::vector<TableRow> table_rows(std::string_view table, std::string_view first_heading) {
    std::vector<TableRow> rows;
    std::size_t number = 0;
    for (const std::string_view line : split(table, '\n')) {
        ++number;
        if (trim(line).empty() || line.starts_with('#')) continue;
        std::vector<std::string_view> cells = split(trim(line), '\t');
        for (std::string_view& cell : cells) {
            cell = trim(cell);
            if (cell == "-") cell = {};
        }
        if (cells.front() != first_heading) rows.push_back({number, std::move(cells)});
    }
    return rows;
}

std::uint64_t stable_hash(std::string_view bytes, std::uint64_t so_far) {
    for (const char byte : bytes) so_far = (so_far ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return so_far;
}

std::string shell_word(std::string_view word) {
    const auto is_plain = [](unsigned char c) {
        return c >= 0x80 || std::isalnum(c) != 0 ||
               std::string_view("_-+./:,@").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
    std::string quoted = "'";
    for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
    return quoted + '\'';
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text, int base) {
    return parse_whole<std::uint64_t>(text, base);
}

std::optional<std::int64_t> parse_integer(std::string_view text) { return parse_whole<std::int64_t>(text, 10); }

std::optional<std::uint64_t> take_number(std::string_view& text) {
    const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
    const char* begin = text.data() + (is_hex ? 2 : 0);
    std::uint64_t number = 0;
    const auto result = std::from_chars(begin, text.data() + text.size(), number, is_hex ? 16 : 10);
    if (result.ec != std::errc()) return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(result.ptr - text.data()));
    return number;
}

std::optional<std::uint64_t> number_after(std::string_view text, std::string_view marker) {
    const auto rest = after(text, marker);
    if (!rest) return std::nullopt;
    std::string_view digits = rest->substr(std::min(rest->find_first_not_of(' '), rest->size()));
    return take_number(digits);
}

std::string with_commas(std::uint64_t number) { return detail::with_commas(number); }

Text counted(std::uint64_t number, std::string_view one, std::string_view many) {
    const std::string start = "{count} ";
    return say_counted(number, start + std::string(one),
                       many.empty() ? start + std::string(one) + 's' : start + std::string(many));
}

Text size_in_words(std::uint64_t size_bytes) {
    if (size_bytes < 1024) return counted(size_bytes, "byte");
    constexpr std::array units{" KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    double size = static_cast<double>(size_bytes) / 1024;
    std::size_t unit = 0;
    for (; size >= 1024; ++unit) size /= 1024;
    const long tenths = std::lround(size * 10);
    if (tenths >= 100 || tenths % 10 == 0) return Text(std::to_string(std::lround(size)).append(units.at(unit)));
    return Text(std::to_string(tenths / 10).append(".").append(std::to_string(tenths % 10)).append(units.at(unit)));
}

std::vector<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates, std::size_t most) {
    const std::string wanted = lower_case(word);
    const std::size_t most_slips = std::max<std::size_t>(2, wanted.size() / 3);
    std::vector<std::pair<std::size_t, std::string>> ranked;
    for (const std::string& candidate : candidates) {
        const std::string offered = lower_case(candidate);
        const std::size_t distance = edit_distance(wanted, offered);
        const bool is_part =
            std::min(wanted.size(), offered.size()) >= 3 && (contains(offered, wanted) || contains(wanted, offered));
        if (is_part || (distance <= most_slips && distance < wanted.size())) ranked.emplace_back(distance, candidate);
    }
    std::sort(ranked.begin(), ranked.end());
    ranked.erase(std::unique(ranked.begin(), ranked.end()), ranked.end());
    std::vector<std::string> names;
    for (std::size_t at = 0; at < std::min(most, ranked.size()); ++at) names.push_back(ranked[at].second);
    return names;
}

}  // namespace npudiag::kit
