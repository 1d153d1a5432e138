#include "aicore_line.hpp"

#include "npudiag/kit/text.hpp"

namespace known_issues {

using npudiag::kit::contains;

const std::vector<std::string>& aicore_literals() {
    static const std::vector<std::string> literals{", error code = ",       "icore kernel execut",
                                                   "AI Core kernel execut", "fftsplus task execut",
                                                   "FftsPlus task execut",  "####AICORE_INFO_START"};
    return literals;
}

bool is_aicore_line(std::string_view text) {
    if (contains(text, "core id is ") && contains(text, ", error code = ")) return true;
    if (contains(text, "icore kernel execute failed, device_id=")) return true;
    // 2026 also prints these words with a retCode alone.
    if (contains(text, "kernel execution failed, device_id="))
        return contains(text, "AI Core kernel") || contains(text, "icore kernel");
    if (contains(text, "fftsplus task execute failed") || contains(text, "FftsPlus task execution failed"))
        return contains(text, "fault kernel_name=") || contains(text, "[fftsplus aicore") ||
               contains(text, "[fftsplus aivector");
    return contains(text, "####AICORE_INFO_START");
}

}  // namespace known_issues
