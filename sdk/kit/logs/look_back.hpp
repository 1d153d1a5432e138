// Questions about the lines above a found one, which the search did not hand over. `before` is Line::before.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "npudiag/kit/log_line.hpp"

namespace npudiag::kit::logs {

// torch closes a warning of many lines with this.
constexpr std::string_view block_end_marker = " (function ";

// The header that a bare line of a plog continues.
std::optional<PlogHeader> header_above(std::string_view before);

// The same in a file that may mix plog lines with a program's own output, which continues nothing.
std::optional<PlogHeader> header_above_in_console(std::string_view before, std::string_view text, bool starts_as_plog);

// The tag of the `[rank3]:[W914 ...` line that a bare line continues; "" if the last such block has ended, and
// nothing if none is in sight.
std::optional<std::string> open_block_above(std::string_view before);

// Whether one of the last `count` lines has text under that tag; nothing if they are not all in sight.
std::optional<bool> tag_spoke_above(std::string_view before, std::uint64_t count, std::string_view tag);

}  // namespace npudiag::kit::logs
