#include "rules/result_codes.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdint>

#include "npudiag/kit/text.hpp"
#include "rules/error_codes.hpp"
#include "rules/signature.hpp"

namespace known_issues {
namespace {

struct Carrier {
    const char* table_prefix;
    const char* words;  // in lower case; they spare compiling the pattern
    Pattern pattern;
};

// DVPP's results have the top bit set, and programs print them in hex, signed or unsigned.
std::string media_result(const std::string& number) {
    return fmt::format("0x{:08X}", static_cast<std::uint32_t>(std::stoll(number, nullptr, 0)));
}

}  // namespace

std::vector<std::string> result_codes_in(std::string_view line) {
    static const std::array carriers{
        Carrier{"DRV-", "drv", Pattern(R"(\bdrv(?:RetCode|Ret|Err) ?[=:] ?(?P<number>\d+))")},
        Carrier{"DCMI", "dcmi", Pattern(R"((?i)dcmi.*[ :=(\[](?P<number>-8\d{3})\b)")},
        Carrier{"HCCL-", "hccl",
                Pattern(R"((?:HCCL function error|function error: Hccl).*error code is (?P<number>\d+))")},
        Carrier{"MIE", "mie", Pattern(R"(\bMIE(?P<number>\d\dE[0-9A-F]{6})\b)")}};
    static const Pattern media(
        R"((?:hi_mpi_|himpi\.).*?[ :=(\[](?P<number>0[xX][aA]00[0-9a-fA-F]{5}|-16\d{8}|268\d{7})\b)");
    std::vector<std::string> codes;
    const std::string lower = npudiag::kit::lower_case(line);
    for (const Carrier& carrier : carriers) {
        if (!npudiag::kit::contains(lower, carrier.words)) continue;
        if (Facts found; carrier.pattern.find(line, found)) codes.push_back(carrier.table_prefix + found.at("number"));
    }
    if (Facts found; npudiag::kit::contains(line, "mpi") && media.find(line, found))
        codes.push_back(media_result(found.at("number")));
    std::erase_if(codes, [](const std::string& code) { return find_error_code(code) == nullptr; });
    return codes;
}

}  // namespace known_issues
