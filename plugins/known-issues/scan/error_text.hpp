// The parts of an error message: its headline, the codes that it carries, its block and its stock text.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace known_issues {

// PaddlePaddle's spellings of two carriers. No plog has them, so carrier_literals leaves them out.
inline constexpr std::array<std::string_view, 2> console_carriers{"error code is : ", "failed : "};

// A framework's one-line summary. It names the latest error, while the block below it runs oldest first.
bool is_headline(std::string_view text);

// A parent repeats the headline of its worker.
bool is_quotation(std::string_view line);

// Literals of which a line holds one if it carries `code`.
std::vector<std::string> carrier_literals(std::string_view code);
// The part of a code that they hold.
std::string_view carried_stem(std::string_view code);

// "HCCL-11" for the small `error code is 11` of a failed HCCL call.
std::optional<std::string> hccl_result(std::string_view text);

// What follows a block's header on its line, which is the oldest error; empty for other lines.
std::string_view block_text(std::string_view text);

// `text` without the advice that CANN adds to a code, which often misleads. May be a view of `storage`.
std::string_view without_stock_text(std::string_view text, std::string& storage);

}  // namespace known_issues
