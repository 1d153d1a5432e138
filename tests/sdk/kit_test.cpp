#include <doctest/doctest.h>
#include <sys/stat.h>

#include <filesystem>
#include <numeric>
#include <random>

#include "npudiag/kit/cursor.hpp"
#include "npudiag/kit/encoding.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/kit/parallel.hpp"
#include "npudiag/kit/text.hpp"
#include "support/temp_folder.hpp"

namespace kit = npudiag::kit;

TEST_CASE("a cursor says what it needed, where, and where the data ends") {
    kit::Cursor cursor(std::string_view("\x01\x02\x03", 3), 100);
    CHECK(cursor.take<std::uint16_t>() == 0x0201);
    CHECK_THROWS_WITH_AS(cursor.take(4, "output 0"), "output 0 needs 4 bytes at offset 102, but the data ends at 103",
                         kit::DamagedInput);
    CHECK_THROWS_AS(cursor.slice(1, UINT64_MAX), kit::DamagedInput);
    CHECK_FALSE(kit::checked_multiply(1ULL << 32U, 1ULL << 32U));
    CHECK(kit::checked_add(1, 2) == 3);
}

TEST_CASE("find_part finds what string_view::find finds") {
    std::mt19937 random(3);
    const auto made = [&](std::size_t size) {
        std::string text;
        while (text.size() < size) text += "ab\xe9"[random() % 3];
        return text;
    };
    std::size_t found = 0;
    for (int round = 0; round < 20000; ++round) {
        const std::string text = made(random() % 70);
        const std::string part = made(random() % 7);
        REQUIRE(kit::find_part(text, part) == text.find(part));
        found += text.find(part) != std::string::npos ? 1 : 0;
    }
    CHECK(found > 5000);
}

TEST_CASE("numbers are read whole or not at all") {
    CHECK(kit::number_after("pc start: 0x1f, x", "pc start:") == 0x1f);
    CHECK(kit::number_after("code = 0,", "code =") == 0);
    CHECK_FALSE(kit::number_after("id=99999999999999999999", "id="));
    CHECK_FALSE(kit::parse_unsigned("12x"));
    CHECK(kit::parse_integer("-12") == -12);
}

TEST_CASE("wording") {
    CHECK(kit::counted(1, "file") == "1 file");
    CHECK(kit::counted(1234567, "process", "processes") == "1,234,567 processes");
    CHECK(kit::size_in_words(1536) == "1.5 KiB");
    CHECK(kit::size_in_words(2ULL << 30U) == "2 GiB");
    CHECK(kit::nearest("fromat", {"output", "format"}) == std::vector<std::string>{"format"});
    CHECK(kit::nearest("zzz", {"output", "format"}).empty());
}

TEST_CASE("UTF-16 cut at any byte decodes the same") {
    const std::string_view wide("a\0\x97\x7b\x3d\xd8\x00\xde\n\0", 10);
    for (std::size_t cut = 0; cut <= wide.size(); ++cut) {
        kit::Utf16Decoder decoder("UTF-16LE");
        std::string text;
        decoder.feed(wide.substr(0, cut), text);
        decoder.feed(wide.substr(cut), text);
        CHECK(text == "a算\U0001F600\n");
    }
}

TEST_CASE("stray bytes before ASCII are not taken for a byte order mark") {
    CHECK(kit::utf16_encoding("\xff\xfe a log that goes on in plain ASCII\r\n") == nullptr);
    CHECK(kit::utf16_encoding("\xff\xfe\x97\x7b\x50\x5b") != nullptr);
}

TEST_CASE("a line that is neither UTF-8 nor GBK stays as it is, and spoils no other") {
    CHECK(kit::decode_text("caf\xe9 noir\n\xb4\xed\n误\n") == "caf\xe9 noir\n错\n误\n");
}

TEST_CASE("UTF-8 is not converted, though it is valid GBK too") {
    CHECK(!kit::gbk_to_utf8("错误"));
    CHECK(!kit::gbk_to_utf8("error"));
}

TEST_CASE("a word or two in GBK are converted, however rare their characters") {
    CHECK(kit::decode_text("\xb4\xed\xce\xf3") == "错误");
    CHECK(kit::decode_text("/home/\x95\x4e\xcc\xda/a.o") == "/home/昇腾/a.o");
    CHECK(kit::decode_text("\xd3\x96\xbe\x9a\xca\xa7\x94\xa1") == "訓練失敗");
}

TEST_CASE("an output file appears whole or not at all") {
    const npudiag::test::TempFolder folder;
    const std::string path = folder / ("a/" + std::string(255, 'n'));
    {
        kit::OutputFile abandoned(path);
        abandoned.write("half");
    }
    CHECK(std::filesystem::is_empty(folder / "a"));
    const std::string large(200000, 'x');
    kit::OutputFile file(path);
    file.write("head");
    file.write(large);
    CHECK_FALSE(std::filesystem::exists(path));
    file.commit();
    CHECK(kit::read_file(path, 1U << 20U) == "head" + large);
}

TEST_CASE("reading a FIFO does not block") {
    const npudiag::test::TempFolder folder;
    REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
    CHECK_FALSE(kit::read_file(folder / "pipe", 10));
}

TEST_CASE("parallel results arrive in order, and an exception stops the rest") {
    std::vector<std::size_t> expected(2000);
    std::iota(expected.begin(), expected.end(), 0);
    for (const unsigned jobs : {1U, 7U}) {
        std::vector<std::size_t> seen;
        const auto keep = [&](std::size_t /*index*/, std::size_t value) { seen.push_back(value); };
        kit::map_in_order(expected.size(), jobs, [](std::size_t index) { return index; }, keep);
        CHECK(seen == expected);

        seen.clear();
        const auto fail_at_50 = [](std::size_t index) { return index == 50 ? throw std::runtime_error("50") : index; };
        CHECK_THROWS_WITH(kit::map_in_order(expected.size(), jobs, fail_at_50, keep), "50");
        CHECK(seen.size() <= 50);
    }
}
