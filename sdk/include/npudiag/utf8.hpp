// Log text is bytes; reports are UTF-8. C++17, header only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace npudiag {

// The size of the well-formed character that `text` starts with, or 0.
inline std::size_t utf8_character_size(std::string_view text) {
    if (text.empty()) return 0;
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    const unsigned lead = byte(0);
    if (lead < 0x80) return 1;
    if (lead < 0xc2 || lead > 0xf4) return 0;
    const std::size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (text.size() < size) return 0;
    // The second byte's range rules out over-long forms, surrogates and values past U+10FFFF.
    const unsigned least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    const unsigned most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (byte(1) < least || byte(1) > most) return 0;
    for (std::size_t at = 2; at < size; ++at) {
        if ((byte(at) & 0xc0U) != 0x80) return 0;
    }
    return size;
}

// How many leading bytes are well-formed.
inline std::size_t utf8_valid_size(std::string_view text) {
    std::size_t at = 0;
    for (;;) {
        // Nearly all of a log is ASCII.
        for (std::uint64_t word = 0; text.size() - at >= sizeof word; at += sizeof word) {
            std::memcpy(&word, text.data() + at, sizeof word);
            if ((word & 0x8080808080808080U) != 0) break;
        }
        const std::size_t size = utf8_character_size(text.substr(at));
        if (size == 0) return at;
        at += size;
    }
}

inline bool is_utf8(std::string_view text) { return utf8_valid_size(text) == text.size(); }

// Each stray byte becomes U+FFFD.
inline std::string to_valid_utf8(std::string_view text) {
    std::string valid;
    for (;;) {
        const std::size_t good = utf8_valid_size(text);
        valid.append(text.substr(0, good));
        if (good == text.size()) return valid;
        valid += "\xef\xbf\xbd";
        text.remove_prefix(good + 1);
    }
}

// At most `size_bytes` leading bytes, never part of a character.
inline std::string_view utf8_prefix(std::string_view text, std::size_t size_bytes) {
    if (text.size() <= size_bytes) return text;
    std::size_t end = size_bytes;
    while (end > 0 && size_bytes - end < 3 && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80) --end;
    return text.substr(0, end);
}

}  // namespace npudiag
