// The grammar of single lines of a checker's log.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npudiag::npuchk {

// `A N B type T`. The view points into the line.
struct Span {
    std::uint64_t address = 0;
    std::uint64_t size_bytes = 0;
    std::string_view memory{};
};
std::optional<Span> parse_span(std::string_view text);

struct Access {
    bool is_write = false;
    std::uint64_t address = 0;
    std::uint64_t size_bytes = 0;
};

struct QueueSteps {
    std::string queue{};
    std::vector<std::string> seen{};
    std::vector<std::string> expected{};
};

// A line of a known shape has one of the optional members.
struct ErrorLine {
    std::string error_class{};
    std::string pipe{};  // the bracket before the class
    std::string rest{};  // what follows the class
    std::optional<Access> access{};
    std::optional<QueueSteps> steps{};
    std::optional<std::uint64_t> operand_address{};
    std::optional<std::uint64_t> leaks{};

    // One-source vector instructions are logged as reading a second source at address 0.
    bool is_null_operand() const { return access && pipe == "V" && !access->is_write && access->address == 0; }
};
std::optional<ErrorLine> parse_error_line(std::string_view line);
// Only the class, the pipe and the access, which tell whether the error is a new one.
std::optional<ErrorLine> parse_error_start(std::string_view line);

// A line of glibc's backtrace_symbols: `module(symbol+0xOFF) [0xPC]`.
struct LoggedFrame {
    std::string module{};
    std::string symbol{};
    std::optional<std::uint64_t> offset{};  // from the symbol, else from the module's load address
    std::uint64_t pc = 0;

    // Equal for one call in every process, wherever the module was loaded.
    std::string key() const;
};
// Nothing for a line that is cut short.
std::optional<LoggedFrame> parse_frame(std::string_view line);

}  // namespace npudiag::npuchk
