#include "report/display_text.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>

#include "npudiag/kit/text.hpp"
#include "npudiag/utf8.hpp"

namespace npudiag::host {
namespace {

std::string random_prose(std::mt19937& random) {
    constexpr std::array pieces{"a", "word", " ", " ", " ", ", ", "设备", "é", "e\xcc\x81", "0x1f"};
    std::string text;
    for (std::size_t count = random() % 80; count > 0; --count) text += pieces.at(random() % pieces.size());
    return text;
}

std::string without_spaces(std::string text) {
    std::erase(text, ' ');
    return text;
}

TEST_CASE("Chinese takes two columns, and a combining mark none") {
    CHECK(display_width("a设备e\xcc\x81") == 6);
    CHECK(first_columns("e\xcc\x81设备", 2) == "e\xcc\x81");
    CHECK(last_columns("e\xcc\x81设备", 4) == "设备");
}

TEST_CASE("Chinese prose wraps, but a Chinese path does not") {
    CHECK(wrap("设备内存不足", 5, 5, 9).lines == std::vector<std::string>{"设备", "内存", "不足"});
    CHECK(wrap("见 日志/设备.log", 5, 5, 9).lines == std::vector<std::string>{"见", "日志/设备.log"});
}

TEST_CASE("wrapping loses nothing, and only a single word is ever too wide") {
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        const std::string text = random_prose(random);
        const std::size_t columns = 2 + random() % 40;
        const Wrapped wrapped = wrap(text, columns, columns, 1000);
        REQUIRE(without_spaces(kit::join(wrapped.lines, "")) == without_spaces(text));
        for (const std::string& line : wrapped.lines) {
            REQUIRE((display_width(line) <= columns || !kit::contains(kit::trim(line), " ")));
        }
    }
}

TEST_CASE("a cut line fits, keeps its mark, and splits no character") {
    std::mt19937 random(2);
    for (int round = 0; round < 500; ++round) {
        const std::size_t columns = 12 + random() % 80;
        const Excerpt line{random_prose(random), "MARK", random_prose(random)};
        const Excerpt cut = cut_around(line, columns);
        const std::string shown = cut.before + cut.mark + cut.after;
        REQUIRE((cut.mark == "MARK" && is_utf8(shown) && display_width(shown) <= columns));
        const std::string whole = line.before + line.mark + line.after;
        REQUIRE((shown == whole) == (display_width(whole) <= columns));
    }
}

}  // namespace
}  // namespace npudiag::host
