#include "input/sniff.hpp"

#include <doctest/doctest.h>

#include <random>
#include <string>

using namespace npudiag::host;
using namespace std::string_literals;

TEST_CASE("a rough log is still text") {
    const std::string line = "\x1b[1;36m[ERROR] a made line of a log, with a stray \xff byte\r\n";
    CHECK(sniff("") == FileKind::text);
    CHECK(sniff(line + '\0' + line + '\1') == FileKind::text);
    CHECK(sniff(line + std::string(500, '\0') + line) == FileKind::text);
}

TEST_CASE("numbers, and text behind a length, are not") {
    std::mt19937 random(1);
    std::string noise;
    while (noise.size() < sniff_bytes) noise += static_cast<char>(random());
    CHECK(sniff(noise) == FileKind::binary);
    CHECK(sniff(std::string(100, '\0')) == FileKind::binary);
    CHECK(sniff("\x41\x20\0\0\0\0\0\0"s + std::string(4000, 'x')) == FileKind::binary);
}
