// The forms in which people save a log. Each function gives the lines that the job printed, or nothing if the text
// is not of its form.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace npudiag::host {

struct RestoredText {
    std::string lines{};
    const char* remark = nullptr;  // with a {} for the files' names
    bool had_reports = false;
};

// Both throw kit::JsonError.
std::optional<RestoredText> notebook_outputs(std::string_view text);
std::optional<RestoredText> exported_lines(std::string_view text);
// From the first bytes.
bool may_be_export(std::string_view start);

std::optional<RestoredText> page_text(std::string_view text);
std::optional<RestoredText> without_line_numbers(std::string_view text);
std::optional<RestoredText> unwrapped_lines(std::string_view text);
std::optional<RestoredText> oldest_first(std::string_view text);

}  // namespace npudiag::host
