#include "input/line_search.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "input/content.hpp"
#include "npudiag/json.hpp"
#include "npudiag/kit/text.hpp"
#include "support/temp_folder.hpp"

using namespace npudiag;
using namespace npudiag::host;

namespace {

// A small alphabet, so that near misses and overlaps are common.
std::string random_text(std::mt19937& random, std::size_t size, std::string_view alphabet) {
    std::string text;
    while (text.size() < size) text += alphabet[random() % alphabet.size()];
    return text;
}

std::string describe(std::uint64_t number, std::uint64_t offset, std::string_view text, std::string_view before,
                     const std::vector<std::uint32_t>& literals) {
    return Json::array({number, offset, text, std::hash<std::string_view>()(before), literals}).dump();
}

bool asks_for_next(std::string_view line) { return line.ends_with('a'); }

std::vector<std::string> plain_search(std::string_view text, const std::vector<std::string>& literals) {
    std::vector<std::string> found;
    std::uint64_t number = 0;
    bool is_wanted = false;
    for (const std::string_view line : kit::split(text, '\n')) {
        const auto offset = static_cast<std::size_t>(line.data() - text.data());
        std::vector<std::uint32_t> held;
        for (std::uint32_t at = 0; at < literals.size(); ++at) {
            if (kit::contains(line, literals[at])) held.push_back(at);
        }
        ++number;
        if ((held.empty() && !is_wanted) || offset == text.size()) continue;
        const std::size_t before = std::min<std::size_t>(offset, 4096);
        found.push_back(describe(number, offset, line, text.substr(offset - before, before), held));
        is_wanted = asks_for_next(line);
    }
    return found;
}

std::vector<std::string> fast_search(std::string_view text, const LiteralSet& literals, std::size_t block_bytes) {
    std::vector<std::string> found;
    const auto source = [&](char* buffer, std::size_t size) {
        const std::size_t given = text.copy(buffer, size);
        text.remove_prefix(given);
        return given;
    };
    search_lines(source, &literals, {1U << 20U, block_bytes}, [&](const npudiag_line& line) -> npudiag_next {
        const std::string_view content(line.text, line.text_size);
        found.push_back(describe(line.number, line.offset, content, {line.before, line.before_size},
                                 {line.literals, line.literals + line.literal_count}));
        return asks_for_next(content) ? NPUDIAG_NEXT_LINE : NPUDIAG_NEXT_MATCH;
    });
    return found;
}

}  // namespace

TEST_CASE("the search finds what a plain loop finds, and block boundaries and tuning change nothing") {
    std::mt19937 random(20);
    for (int round = 0; round < 40; ++round) {
        std::vector<std::string> literals(1 + random() % 12);
        for (std::string& literal : literals) literal = random_text(random, 1 + round % 5 * 4 + random() % 14, "abc");
        std::string text;
        while (text.size() < 40000) {
            text += random_text(random, random() % 90, round % 2 == 0 ? "abcabcabc\n" : "xyzabcdefghijklmnopq\n");
            text += literals[random() % literals.size()].substr(random() % 2);
        }
        const auto expected = plain_search(text, literals);
        REQUIRE_FALSE(expected.empty());
        for (const std::size_t block_bytes : {std::size_t{1 + random() % 70}, std::size_t{5000}, text.size()}) {
            CAPTURE(round);
            CAPTURE(block_bytes);
            CHECK(fast_search(text, LiteralSet(literals, block_bytes == 5000 ? text : ""), block_bytes) == expected);
            CHECK(fast_search(text, LiteralSet::for_short_text(literals), block_bytes) == expected);
        }
    }
}

TEST_CASE("literals too short for the stride are found at every alignment, and at both ends of the text") {
    for (const std::string literal : {"wxyz", "vwxyz", "uvwxyz"}) {
        for (const std::size_t filler_bytes : {0, 9000}) {
            for (std::size_t lead = 0; lead < 9; ++lead) {
                const std::string text =
                    std::string(lead, '.') + literal + '\n' + std::string(filler_bytes, '.') + literal;
                CHECK(fast_search(text, LiteralSet({literal}), 1U << 17U) == plain_search(text, {literal}));
            }
        }
    }
}

TEST_CASE("a line in GBK is searched as its text") {
    // The second line ends with a character whose last byte is the letter E.
    const std::string text =
        "a \xcf\xd4\xb4\xe6\xb2\xbb\xd7\xe3\n\xcf\xd4\xb4\xe6\x81"
        "ERROR\nERROR 显存不足\n";
    std::vector<std::string> found;
    std::string_view rest = text;
    const auto source = [&](char* buffer, std::size_t size) {
        const std::size_t given = rest.copy(buffer, size);
        rest.remove_prefix(given);
        return given;
    };
    const LiteralSet literals({"显存不足", "ERROR"});
    search_lines(source, &literals, {1U << 20U}, [&](const npudiag_line& line) -> npudiag_next {
        found.push_back(describe(line.number, line.offset, {line.text, line.text_size}, "",
                                 {line.literals, line.literals + line.literal_count}));
        return NPUDIAG_NEXT_MATCH;
    });
    CHECK(found == std::vector{describe(1, 0, "a 显存不足", "", {0}), describe(3, 22, "ERROR 显存不足", "", {0, 1})});
}

TEST_CASE("the survey of a text agrees with a plain loop, wherever its odd byte stands") {
    std::mt19937 random(21);
    for (const std::size_t size : {0, 1, 15, 16, 17, 255, 256, 257, 4079, 4080, 8159, 8160, 8161, 9001}) {
        const std::string text = random_text(random, size, size % 2 == 0 ? "\n" : "ab\x1a\x1c\x7f\n");
        CHECK(survey_text(text).line_ends == static_cast<std::uint64_t>(std::ranges::count(text, '\n')));
        CHECK(survey_text(text).is_plain);
        for (std::size_t at = 0; at < size; at += 1 + (at / 40)) {
            for (const char odd : {'\x1b', '\x80', '\xff'})
                CHECK_FALSE(survey_text(std::string(text).replace(at, 1, 1, odd)).is_plain);
        }
    }
}

TEST_CASE("line numbers hold over long runs of line ends") {
    const std::string text = std::string(100'000, '\n') + "needle";
    CHECK(fast_search(text, LiteralSet({"needle"}), 1U << 17U) == plain_search(text, {"needle"}));
}

TEST_CASE("a file that grows is read to its indexed size, and one that shrinks is a problem") {
    const test::TempFolder folder;
    const InputFile file{"a.log", folder.write("a.log", "0123456789"), "", 6};
    std::string buffer(20, ' ');
    Content grown(file, 0);
    CHECK(grown.read(0, buffer.data(), buffer.size()) == 6);
    CHECK_FALSE(grown.problem());

    Content shrunk(file, 0);
    std::filesystem::resize_file(file.disk_path, 4);
    CHECK(shrunk.read(0, buffer.data(), buffer.size()) == 4);
    CHECK(shrunk.problem().value_or(InputProblem{}).message.ends_with(" shrank while it was read: it had 6 bytes."));
}
