#include "log_fields.hpp"

#include <ctime>

#include "npudiag/kit/text.hpp"

namespace aicerr {

namespace kit = npudiag::kit;

Number whole_number_after(std::string_view text, std::string_view key) {
    std::string_view rest = kit::trim(kit::after(text, key).value_or(""));
    const Number number = kit::take_number(rest);
    return rest.empty() || rest == "x" ? std::nullopt : number;
}

std::string field_after(std::string_view text, std::string_view key) {
    std::string_view value = text_between(text, key, ", ");
    if (value.ends_with('.') || value.ends_with(',')) value.remove_suffix(1);
    return std::string(value);
}

std::string_view text_between(std::string_view text, std::string_view key, std::string_view end) {
    const std::string_view rest = kit::after(text, key).value_or("");
    return kit::trim(rest.substr(0, rest.find(end)));
}

std::string_view without_origin(std::string_view message) {
    return kit::trim(message.substr(0, message.find("[FUNC:")));
}

std::optional<std::int64_t> local_seconds(std::string_view time) {
    std::string digits;
    for (const char c : time) {
        if (kit::is_digit(c)) digits += c;
    }
    if (digits.size() < 14) return std::nullopt;
    const auto part = [&](std::size_t at, std::size_t size) { return std::stoi(digits.substr(at, size)); };
    std::tm parts{};
    parts.tm_year = part(0, 4) - 1900;
    parts.tm_mon = part(4, 2) - 1;
    parts.tm_mday = part(6, 2);
    parts.tm_hour = part(8, 2);
    parts.tm_min = part(10, 2);
    parts.tm_sec = part(12, 2);
    return timegm(&parts);
}

}  // namespace aicerr
