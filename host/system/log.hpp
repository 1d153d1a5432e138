// Standard error: messages, and one line of progress that only a terminal gets.
#pragma once

#include <cstdint>
#include <string_view>

namespace npudiag::host {

enum class LogLevel : std::uint8_t { debug, info, notice, warning, error };

void set_log_level(LogLevel least);
// Control characters in the text are made visible. LF is kept.
void log(LogLevel level, std::string_view text);

// Waits for the work to prove long before it first shows; call it as often as is handy.
void show_progress(std::string_view text);
void clear_progress();

}  // namespace npudiag::host
