#include "npudiag/kit/symbolizer.hpp"

#include <doctest/doctest.h>
#include <sys/stat.h>

#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "support/temp_folder.hpp"

using namespace npudiag;

TEST_CASE("what is no ELF file says so") {
    const test::TempFolder folder;
    REQUIRE(mkfifo((folder / "fifo").c_str(), 0600) == 0);
    const std::vector<std::pair<std::string, std::string>> files{
        {folder / "none", "No such file"},
        {folder / "fifo", "not a regular file"},
        {folder.write("empty", ""), "not an ELF file"},
        {folder.write("script", "#!/bin/sh\n"), "not an ELF file"},
    };
    for (const auto& file : files) {
        kit::Symbolizer module = kit::Symbolizer::open(file.first);
        CHECK(module.debug_info() == kit::DebugInfo::unreadable);
        CHECK(kit::contains(module.problem(), file.second));
        CHECK(module.frames_at(0).empty());
    }
}

TEST_CASE("symbols are found by name and by address") {
    const kit::Symbolizer self = kit::Symbolizer::open("/proc/self/exe");
    const auto entry = self.symbol("main");
    REQUIRE(entry);
    CHECK(self.is_code(entry->address));
    CHECK_FALSE(self.is_code(0));
    CHECK(self.function_at(entry->address + entry->size_bytes - 1).value().name == "main");
    CHECK(self.function_at(entry->address + entry->size_bytes).value_or(kit::Symbol{}).name != "main");
    CHECK_FALSE(self.symbol("mai"));
}

TEST_CASE("a file that is cut short is damaged, not stripped") {
    const std::string start = kit::read_file("/proc/self/exe", 2000).value();
    for (std::size_t size = 0; size <= start.size(); ++size) {
        const kit::Symbolizer cut = kit::Symbolizer::from_bytes(start.substr(0, size));
        CHECK(cut.debug_info() == (size < 64 ? kit::DebugInfo::unreadable : kit::DebugInfo::damaged));
    }
}
