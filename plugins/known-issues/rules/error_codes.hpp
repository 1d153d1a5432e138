// The tables of error codes, which are data files so that a new CANN release needs no rebuild.
#pragma once

#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

#include "npudiag/say.hpp"

namespace known_issues {

struct ErrorCode {
    std::string_view code{};
    std::string_view identifier{};  // empty if it has none
    std::string_view area{};
    std::string_view meaning{};
    std::string_view source{};  // where the code was read
};

// The rows point into `texts`. `file` is for messages. Throws npudiag::UsageError, which names the line.
std::vector<ErrorCode> parse_code_table(std::string_view content, const std::string& file,
                                        std::forward_list<std::string>& texts);

// Reads codes/*.tsv of each folder into the process's one table; a later row replaces an earlier one of its code.
// Call it before any thread or scanner uses the table.
void load_error_codes(const std::vector<std::string>& data_folders);

const std::vector<ErrorCode>& error_codes();
const ErrorCode* find_error_code(std::string_view code);

// "507035"
bool is_numeric_code(std::string_view code);
// "EZ1001", "E39999"
bool is_e_code(std::string_view code);

// "507035 (ACL_ERROR_RT_VECTOR_CORE_EXCEPTION): A vector core kernel faulted", or the code alone.
npudiag::Text describe_code(std::string_view code);

}  // namespace known_issues
