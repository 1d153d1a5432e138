#include <cassert>
#include <cstdint>

#include "npudiag/run.hpp"
#include "rules/error_codes.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::forward_list<std::string> texts;
    try {
        for (const auto& row : known_issues::parse_code_table(std::string(data, data + size), "codes.tsv", texts))
            assert(!row.meaning.empty());
    } catch (const npudiag::UsageError& error) {
        assert(std::string_view(error.what()).starts_with("codes.tsv:"));
    }
    return 0;
}
