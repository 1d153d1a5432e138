// Text copied from an editor or a blog, with the line numbers at its side.
#include <charconv>

#include "forms/restored_text.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"

namespace npudiag::host {
namespace {

// A job may number its own lines, but not those of its error.
bool tells_of_an_error(std::string_view line) {
    return kit::contains(line, "rror") || kit::contains(line, "RROR") || kit::contains(line, "Traceback");
}

}  // namespace

std::optional<RestoredText> without_line_numbers(std::string_view text) {
    constexpr std::size_t least_lines = 3;
    // What a person may type round a paste.
    constexpr std::size_t most_other_lines = 8;
    std::string lines;
    std::size_t numbered = 0;
    std::size_t others = 0;
    std::uint64_t last = 0;
    bool has_error = false;
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        const std::string_view start = kit::trim(line);
        std::uint64_t number = 0;
        const auto [end, error] = std::from_chars(start.data(), start.data() + start.size(), number);
        std::string_view rest = start.substr(static_cast<std::size_t>(end - start.data()));
        if (error == std::errc() && (rest.empty() || rest[0] == ' ') && (numbered < 2 || number == last + 1)) {
            // The words above a paste may start with a number too.
            if (number != last + 1) numbered = 0;
            last = number;
            has_error = has_error || tells_of_an_error(line);
            ++numbered;
            for (const std::string_view bar : {" │", " |"}) rest.remove_prefix(rest.starts_with(bar) ? bar.size() : 0);
            line = rest.substr(rest.starts_with(' ') ? 1 : 0);
        } else if (!start.empty() && (++others > most_other_lines || (numbered > 1 && tells_of_an_error(line)))) {
            return std::nullopt;
        }
        lines.append(line) += '\n';
    }
    if (!has_error || numbered < least_lines || numbered <= others) return std::nullopt;
    return RestoredText{std::move(lines), phrase("The line numbers in these logs were taken off: {names}.")};
}

}  // namespace npudiag::host
