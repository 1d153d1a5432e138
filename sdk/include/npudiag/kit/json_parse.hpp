// JSON text to npudiag::Json. Link npudiag::kit.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string_view>

#include "npudiag/json.hpp"

namespace npudiag::kit {

constexpr std::size_t max_json_depth = 256;

// what() gives the position and the cause, but not the file.
struct JsonError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Strict JSON, as npudiag itself writes it. Throws JsonError.
Json parse_json(std::string_view text);

// A file that a user brought: it may also be UTF-16 or GBK, or have comments or a tail of NUL bytes.
Json parse_json_file(std::string_view content);

}  // namespace npudiag::kit
