#include "logs/log_parser.hpp"

#include <doctest/doctest.h>

#include <random>

#include "npudiag/kit/text.hpp"
#include "skim_and_whole.hpp"

using namespace npudiag;
using namespace npudiag::npuchk;

namespace {

CoreLog parse_text(std::string_view text) {
    LogParser parser;
    std::uint64_t number = 0;
    for (const std::string_view line : kit::split(text, '\n')) parser.feed({.text = line, .number = ++number});
    return parser.finish();
}

std::string trace(const std::string& function) {
    return "##### BackTrace #####\n  ./k(" + function + "+0x4) [0x1004]\n";
}
std::string read_error(const std::string& name) { return "[V] [Error" + name + "] on read 0x1020 0x100 B\n"; }
std::string event(const std::string& words) { return "[ALL] [TBUF_EVENT] " + words + " B type UB\n"; }

// "ErrorSync2 x2 (a)": brackets mark a borrowed stack.
std::string summary(const std::string& text) {
    const CoreLog log = parse_text(text);
    std::vector<std::string> parts;
    for (const LoggedError& error : log.errors) {
        std::string part = error.parsed.error_class + " x" + std::to_string(error.count);
        for (const std::size_t index : error.stack) {
            const std::string& symbol = log.frames.at(index).frame.symbol;
            part += error.stack_borrowed ? " (" + symbol + ")" : " " + symbol;
        }
        parts.push_back(part);
    }
    return kit::join(parts, "; ");
}

std::uint64_t buffer_size(const std::string& events) {
    return parse_text(events + read_error("Read3")).errors.at(0).buffer.value_or(Buffer{}).size_bytes;
}

}  // namespace

TEST_CASE("a backtrace belongs to the line directly above it") {
    CHECK(summary(read_error("Read1") + "[V] checking\n" + trace("a")) == "ErrorRead1 x1");
    CHECK(summary(read_error("Read1") + trace("a") + "\n" + trace("b")) == "ErrorRead1 x1 a");
    CHECK(summary(read_error("Read1") + trace("a") + "[ErrorFree]\n" + trace("b")) ==
          "ErrorRead1 x1 a; ErrorFree x1 b");
    CHECK(summary(read_error("Read1") + trace("a") + "  ./k(cu[ErrorFree]\n") == "ErrorRead1 x1 a; ErrorFree x1");
}

TEST_CASE("an access error borrows the nearest earlier stack of its block, else the nearest later") {
    const std::string a = read_error("Read2") + trace("a");
    const std::string b = read_error("Read1") + trace("b");
    const std::string sync = read_error("Sync2");
    CHECK(summary(b + a + sync + b) == "ErrorRead1 x2 b; ErrorRead2 x1 a; ErrorSync2 x1 (a)");
    CHECK(summary(sync + sync + a + b) == "ErrorSync2 x2 (a); ErrorRead2 x1 a; ErrorRead1 x1 b");
    CHECK(summary(a + "### v();\n" + sync + "### v();\n" + b) == "ErrorRead2 x1 a; ErrorSync2 x1; ErrorRead1 x1 b");
    CHECK(summary("[ErrorFree]\n" + trace("c") + sync) == "ErrorFree x1 c; ErrorSync2 x1");
    CHECK(summary(a + "[ErrorFree]\n") == "ErrorRead2 x1 a; ErrorFree x1");
}

TEST_CASE("errors with no stack are told apart by pipe and instruction") {
    const std::string sync = read_error("Sync2");
    CHECK(summary("### a();\n" + sync + "### b();\n" + sync + "### a(1);\n" + sync +
                  "[S] [ErrorSync2] on read 0x1 0x1 B") == "ErrorSync2 x2; ErrorSync2 x1; ErrorSync2 x1");
}

TEST_CASE("the memory is that of the block's access line with the same address, before or after") {
    const std::string access = "[V] read  data 0x1020 0x100 B type L1\n[V] write data 0x9000 0x100 B type GM\n";
    CHECK(parse_text(access + read_error("Read1")).errors.at(0).memory == "L1");
    CHECK(parse_text(read_error("Read4") + trace("a") + access).errors.at(0).memory == "L1");
    CHECK(parse_text(read_error("Read4") + access).errors.at(0).memory == "L1");
    CHECK(parse_text(access + "### v();\n" + read_error("Read1") + "### v();\n" + access).errors.at(0).memory.empty());
}

TEST_CASE("an overrun's buffer is the latest live one that holds its address") {
    CHECK(buffer_size(event("PERSISTENT 0x1000 0x800") + event("ALLOC 0x1000 0x40")) == 0x40);
    CHECK(buffer_size(event("ALLOC 0x1020 0x40") + event("PERSISTENT 0x1000 0x80")) == 0x80);
    CHECK(buffer_size(event("PERSISTENT 0x1000 0x80") + event("ALLOC 0x1000 0x40") + event("FREE 0x1000 0x40")) ==
          0x80);
    CHECK(buffer_size(event("ALLOC 0x1000 0x40") + event("FREE 0x1000 0x40")) == 0);
    CHECK(buffer_size(event("ALLOC 0x1000 0x20") + event("INIT 0x1000 0x40") + event("ABS_ADDR 0x1000 0x30000")) == 0);
    CHECK_FALSE(parse_text(read_error("Read3") + event("ALLOC 0x1000 0x40")).errors.at(0).buffer);
}

TEST_CASE("a log is complete if no instruction follows its end line") {
    CHECK(parse_text("### v();\n[Executor] [STAT] codes 1\n\n").complete);
    CHECK_FALSE(parse_text("### v();\n[Executor] [STAT] codes ").complete);
    CHECK_FALSE(parse_text("[Executor] [STAT] codes 1\n### v();\n").complete);
}

TEST_CASE("no error is lost, in any order of lines and wherever the log is cut") {
    const std::vector<std::string> pieces{
        read_error("Sync2"),    read_error("Read3"), "[ErrorLeak] x\n", trace("a"), trace("b"), "### v();\n", "\n",
        event("ALLOC 0 0x2000")};
    std::mt19937 random(1);
    for (int turn = 0; turn < 5; ++turn) {
        std::string text;
        for (int piece = 0; piece < 25; ++piece) text += pieces[random() % pieces.size()];
        for (; !text.empty(); text.pop_back()) {
            std::uint64_t expected = 0;
            for (const std::string_view line : kit::split(text, '\n')) {
                for (const char* name : {"Sync2]", "Read3]", "Leak]"}) expected += kit::contains(line, name) ? 1 : 0;
            }
            std::uint64_t counted = 0;
            for (const LoggedError& error : parse_text(text).errors) counted += error.count;
            CHECK(counted == expected);
        }
    }
}

TEST_CASE("what a skim describes is what a whole reading finds, however little of the text above it sees") {
    const std::vector<std::string> pieces{read_error("Sync2"),
                                          read_error("Read3"),
                                          read_error("Read3") + trace("a"),
                                          read_error("Read4") + trace("b"),
                                          read_error("Write2") + trace("c"),
                                          "[ErrorLeak] leaks number 1\n",
                                          " -------> Addr 0x1000 Len 0x20 B type UB\n",
                                          "### vadd();\n",
                                          "### copy(1);\n",
                                          "\n",
                                          "[V] checking pending queue\n",
                                          "[V] [RECV_INST] vadd type 1\n",
                                          "[V] [RECV_INST] odd type 7\n",
                                          "[V] read  data 0x1020 0x100 B type UB\n",
                                          "[V] write data 0x1020 0x100 B type L1\n",
                                          event("ALLOC 0x1000 0x40"),
                                          event("ALLOC 0x1020 0x80"),
                                          event("PERSISTENT 0x1000 0x800"),
                                          event("FREE 0x1000 0x40"),
                                          event("FREE 0x1020 0x80"),
                                          "[Executor] [STAT] codes 3\n"};
    std::mt19937 random(1);
    std::size_t described = 0;
    for (int turn = 0; turn < 5000; ++turn) {
        std::string text = "\n";
        for (int piece = 0; piece < 25; ++piece) text += pieces[random() % pieces.size()];
        const SkimComparison result = compare_skim(text, 100 + (random() % 1000));
        INFO(text);
        REQUIRE(result.difference == "");
        described += result.described;
    }
    CHECK(described > 2000);
}
