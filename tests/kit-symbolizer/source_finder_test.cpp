#include "npudiag/kit/source_finder.hpp"

#include <doctest/doctest.h>

#include "support/temp_folder.hpp"

using namespace npudiag;

TEST_CASE("a source file is found at its recorded path, then by the longest tail") {
    const test::TempFolder folder;
    const std::string flat = folder.write("a/add.cpp", "flat");
    const std::string deep = folder.write("b/copy/op/src/add.cpp", "deep");
    folder.write("b/src/add.cpp", "shallow");
    kit::SourceFinder finder;
    CHECK(finder.find(flat, {folder / "b"}) == flat);
    CHECK(finder.find("/gone/op/build/../src/add.cpp", {folder / "a", folder / "b"}) == deep);
    CHECK(finder.find("/gone/add.cpp", {folder / "a", folder / "b"}) == flat);
    CHECK_FALSE(finder.find("/gone/dd.cpp", {folder / "a", folder / "none"}));
    CHECK(finder.folders_cut_short().empty());
}

TEST_CASE("of two equal matches, neither is quoted unless they are the same") {
    const test::TempFolder folder;
    folder.write("v1/add.cpp", "one");
    folder.write("v2/add.cpp", "two");
    folder.write("v1/same.h", "same");
    folder.write("v2/same.h", "same");
    kit::SourceFinder finder;
    CHECK_FALSE(finder.find("/gone/add.cpp", {folder.path()}));
    CHECK(finder.find("/gone/same.h", {folder.path()}) == folder / "v1/same.h");
}

TEST_CASE("a snippet has two lines on each side, as far as the file goes") {
    const test::TempFolder folder;
    Frame frame{.file = folder.write("add.cpp", "1\r\n2\r\n3\r\n  four \r\n5\r\n6\r\n7\r\n"), .line = 4};
    kit::SourceFinder finder;
    REQUIRE(finder.add_snippet(frame, {}));
    CHECK(frame.snippet == "2\n3\n  four \n5\n6");
    CHECK(frame.snippet_first_line == 2);
    CHECK(kit::source_line(frame) == "four");

    frame.line = 1;
    REQUIRE(finder.add_snippet(frame, {}));
    CHECK(frame.snippet == "1\n2\n3");
    for (const std::uint32_t line : {0U, 8U}) {
        Frame outside{.file = frame.file, .line = line};
        CHECK_FALSE(finder.add_snippet(outside, {}));
        CHECK(kit::source_line(outside).empty());
    }
}
