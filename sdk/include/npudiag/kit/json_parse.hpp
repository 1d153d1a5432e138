// JSON text to npudiag::Json. Link npudiag::kit.
#pragma once

#include <stdexcept>
#include <string_view>

#include "npudiag/json.hpp"

namespace npudiag::kit {

// what() gives the position and the cause, but not the file.
struct JsonError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Strict JSON, as npudiag itself writes it: nested at most 256 deep. Throws JsonError.
Json parse_json(std::string_view text);
// The same check, at a third of the cost, as nothing is built. Gives object or array, and null for any other value.
Json::Type check_json(std::string_view text);

// A file that a user brought: it may also be UTF-16 or GBK, or have comments or a tail of NUL bytes.
// In a callback of the C++ wrapper, it may be nested as deep as --max-json-depth allows.
Json parse_json_file(std::string_view content);

}  // namespace npudiag::kit
