#include "read/printf_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "npudiag/kit/cursor.hpp"
#include "npudiag/kit/encoding.hpp"
#include "npudiag/kit/text.hpp"

namespace npudiag::debug {
namespace {

constexpr std::size_t slot_bytes = 8;
// Many slots may point to one long string.
constexpr std::size_t most_rendered_bytes = 2U << 20U;

// It has the encoding of the kernel's source file.
std::string string_at(std::string_view value, std::size_t offset) {
    const std::string_view text = value.substr(offset, value.find('\0', offset) - offset);
    return kit::gbk_to_utf8(text).value_or(std::string(text));
}

std::optional<std::string> render_slot(std::string_view conversion, std::string_view value, std::size_t at) {
    const auto slot = kit::Cursor(value).at<std::uint64_t>(at);
    conversion.remove_prefix(conversion.starts_with("%ll") ? 3 : conversion.starts_with("%l") ? 2 : 1);
    switch (conversion.size() == 1 ? conversion[0] : ' ') {
        case 'd':
        case 'i': return std::to_string(static_cast<std::int64_t>(slot));
        case 'u': return std::to_string(slot);
        case 'x': return fmt::format("{:x}", slot);
        case 'X': return fmt::format("{:X}", slot);
        case 'p': return fmt::format("{:#x}", slot);
        case 'f':
        case 'F':
            return fmt::format("{:.6f}", slot > UINT32_MAX ? std::bit_cast<double>(slot)
                                                           : std::bit_cast<float>(static_cast<std::uint32_t>(slot)));
        case 's':
            if (slot < value.size() - at) return string_at(value, at + slot);
            return std::nullopt;
        default: return std::nullopt;
    }
}

// With any flags, width and size, so that one which is not rendered still takes its slot. 1 for a lone '%'.
std::size_t conversion_size(std::string_view format) {
    if (format.starts_with("%%")) return 2;
    const std::size_t letter = format.find_first_not_of("-+#.0123456789hlz", 1);
    return letter < format.size() && kit::contains("diuoxXfFeEgGaAcsp", format.substr(letter, 1)) ? letter + 1 : 1;
}

struct RenderedArgument {
    std::size_t format_offset;
    std::string text;
};

void find_assert_place(const std::vector<RenderedArgument>& arguments, Printed& printed) {
    const std::string_view format = printed.format;
    const std::size_t lead = format.find("[ASSERT]");
    const std::size_t at = std::min(format.find("%s:%u", lead), format.find("%s:%d", lead));
    const auto first = std::ranges::find(arguments, at, &RenderedArgument::format_offset);
    if (arguments.end() - first < 2) return;
    printed.source_line = first[0].text + ':' + first[1].text;
    if (arguments.end() - first >= 4 && format.substr(at).starts_with("%s:%u: %s: Assertion "))
        printed.place = {first[0].text, kit::parse_unsigned(first[1].text).value_or(0), first[2].text, first[3].text};
}

}  // namespace

std::optional<Printed> render_text(std::string_view value) {
    if (value.size() <= slot_bytes) return std::nullopt;
    const auto format_offset = kit::Cursor(value).take<std::uint64_t>();
    if (format_offset < slot_bytes || format_offset >= value.size()) return std::nullopt;
    Printed printed{.format = string_at(value, format_offset)};
    const std::string_view format = printed.format;
    std::vector<RenderedArgument> arguments;
    std::size_t slot = slot_bytes;
    for (std::size_t at = 0; at < format.size();) {
        const std::size_t size = format[at] == '%' ? conversion_size(format.substr(at)) : format.find('%', at) - at;
        const std::string_view piece = format.substr(at, size);
        std::optional<std::string> rendered;
        if (piece.starts_with('%') && !piece.ends_with('%') && slot + slot_bytes <= format_offset) {
            if (printed.text.size() < most_rendered_bytes) rendered = render_slot(piece, value, slot);
            arguments.push_back({at, rendered.value_or("")});
            slot += slot_bytes;
        }
        printed.text += rendered ? std::string_view(*rendered) : piece == "%%" ? "%" : piece;
        at += piece.size();
    }
    find_assert_place(arguments, printed);
    return printed;
}

}  // namespace npudiag::debug
