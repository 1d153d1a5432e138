#include "logs/log_line.hpp"

#include <algorithm>

#include "npudiag/json.hpp"
#include "npudiag/kit/text.hpp"

namespace npudiag::npuchk {
namespace {

constexpr std::size_t absent = std::string_view::npos;

std::string_view take_word(std::string_view& text) {
    while (text.starts_with(' ')) text.remove_prefix(1);
    const std::string_view word(text.begin(), std::find(text.begin(), text.end(), ' '));
    text.remove_prefix(word.size());
    return word;
}

// printf's %#x, which writes zero without the 0x.
std::optional<std::uint64_t> parse_hex(std::string_view word) {
    if (word == "0") return 0;
    return word.starts_with("0x") ? kit::parse_unsigned(word.substr(2), 16) : std::nullopt;
}

std::optional<Access> parse_access(std::string_view text) {
    if (take_word(text) != "on") return std::nullopt;
    const std::string_view verb = take_word(text);
    const auto address = parse_hex(take_word(text));
    std::string_view size_word = take_word(text);
    // In the manual's `0x800B`, the B is the unit and no digit. Without any B, the line is cut inside the size.
    if (take_word(text) != "B") {
        if (!size_word.ends_with('B')) return std::nullopt;
        size_word.remove_suffix(1);
    }
    const auto size = parse_hex(size_word);
    if ((verb != "read" && verb != "write") || !address || !size) return std::nullopt;
    return Access{verb == "write", *address, *size};
}

std::vector<std::string> split_steps(std::string_view text) {
    std::vector<std::string> steps;
    for (std::size_t end = 0; (end = text.find("--")) != absent; text.remove_prefix(end + 2)) {
        steps.emplace_back(text.substr(0, end));
    }
    return steps;
}

std::optional<QueueSteps> parse_steps(std::string_view text) {
    const auto lists = kit::after(text, "paradigm:");
    if (!lists) return std::nullopt;
    std::string_view rest = *lists;
    QueueSteps steps{std::string(take_word(text)), split_steps(take_word(rest)), split_steps(take_word(rest))};
    if (steps.expected.empty()) return std::nullopt;
    return steps;
}

std::optional<std::uint64_t> parse_operand_address(std::string_view text) {
    const std::size_t close = text.find(']');
    if (!text.starts_with("Mem[") || close == absent) return std::nullopt;
    return kit::parse_unsigned(text.substr(4, close - 4));
}

bool is_letter_or_digit(char c) { return kit::is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// The first `[Error<letters and digits>]`, without its brackets.
std::string_view find_error_class(std::string_view line) {
    constexpr std::string_view opening = "[Error";
    // This sees every line. Trace lines are full of brackets and capitals, but have few small r's.
    for (std::size_t letter = 2; (letter = line.find('r', letter)) != absent; ++letter) {
        const std::size_t at = letter - 2;
        if (line[at] != '[' || !line.substr(at).starts_with(opening)) continue;
        std::size_t end = at + opening.size();
        while (end < line.size() && is_letter_or_digit(line[end])) ++end;
        if (end > at + opening.size() && line.substr(end).starts_with(']')) return line.substr(at + 1, end - at - 1);
    }
    return {};
}

std::string_view after_class(std::string_view line, std::string_view error_class) {
    return kit::trim({error_class.end() + 1, line.end()});
}

std::string_view last_bracket(std::string_view text) {
    text = kit::trim(text);
    const std::size_t open = text.rfind('[');
    return open != absent && text.ends_with(']') ? text.substr(open + 1, text.size() - open - 2) : std::string_view{};
}

}  // namespace

std::optional<Span> parse_span(std::string_view text) {
    const auto address = parse_hex(take_word(text));
    std::string_view size_word = take_word(text);
    if (size_word == "Len") size_word = take_word(text);
    const auto size = parse_hex(size_word);
    if (!address || !size || take_word(text) != "B") return std::nullopt;
    const bool has_memory = take_word(text) == "type";
    return Span{*address, *size, has_memory ? take_word(text) : std::string_view{}};
}

std::optional<ErrorLine> parse_error_start(std::string_view line) {
    const std::string_view error_class = find_error_class(line);
    if (error_class.empty()) return std::nullopt;
    const auto start = static_cast<std::size_t>(error_class.data() - line.data());
    return ErrorLine{.error_class = std::string(error_class),
                     .pipe = std::string(last_bracket(line.substr(0, start - 1))),
                     .access = parse_access(after_class(line, error_class))};
}

std::optional<ErrorLine> parse_error_line(std::string_view line) {
    std::optional<ErrorLine> error = parse_error_start(line);
    if (!error) return std::nullopt;
    error->rest = after_class(line, find_error_class(line));
    error->steps = parse_steps(error->rest);
    error->operand_address = parse_operand_address(error->rest);
    error->leaks = kit::number_after(error->rest, "leaks number");
    return error;
}

std::string LoggedFrame::key() const { return module + '(' + symbol + (offset ? '+' + hex(*offset) : '@' + hex(pc)); }

// From the right, as the module's path may hold any of the marks.
std::optional<LoggedFrame> parse_frame(std::string_view line) {
    line = kit::trim(line);
    const auto pc = parse_hex(last_bracket(line));
    if (!pc) return std::nullopt;
    line = kit::trim(line.substr(0, line.rfind('[')));
    const std::size_t open = line.rfind('(');
    if (open == absent || !line.ends_with(')')) return LoggedFrame{.module = std::string(line), .pc = *pc};
    LoggedFrame frame{.module = std::string(line.substr(0, open)), .pc = *pc};
    const std::string_view inside = line.substr(open + 1, line.size() - open - 2);
    if (const std::size_t plus = inside.rfind('+'); plus != absent) {
        frame.symbol = inside.substr(0, plus);
        frame.offset = parse_hex(inside.substr(plus + 1));
    }
    if (!inside.empty() && !frame.offset) return std::nullopt;
    return frame;
}

}  // namespace npudiag::npuchk
