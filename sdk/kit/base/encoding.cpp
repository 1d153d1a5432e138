#include "npudiag/kit/encoding.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>

#include "npudiag/kit/text.hpp"
#include "npudiag/utf8.hpp"

namespace npudiag::kit {
namespace {

class Converter {
public:
    explicit Converter(const char* from) : handle_(iconv_open("UTF-8", from)) {}
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;
    ~Converter() {
        if (usable()) iconv_close(handle_);
    }

    // Converts up to the first bad or cut character, and leaves the rest in `bytes`.
    void convert(std::string_view& bytes, std::string& out) {
        errno = EILSEQ;
        if (!usable()) return;
        const std::size_t had = out.size();
        out.resize(had + (bytes.size() * 3));
        char* from = const_cast<char*>(bytes.data());
        char* to = out.data() + had;
        std::size_t from_left = bytes.size();
        std::size_t to_left = out.size() - had;
        iconv(handle_, &from, &from_left, &to, &to_left);
        out.resize(out.size() - to_left);
        bytes.remove_prefix(bytes.size() - from_left);
    }

private:
    // A slim container may lack glibc's conversion modules.
    bool usable() const { return reinterpret_cast<std::intptr_t>(handle_) != -1; }

    iconv_t handle_;
};

// UTF-16 with no byte order mark: ASCII in every other byte, NUL between.
bool is_wide_ascii(std::string_view head, std::size_t low_byte) {
    if (head.size() < 32) return false;
    for (std::size_t at = 0; at < 32; at += 2) {
        const auto low = static_cast<unsigned char>(head[at + low_byte]);
        const bool is_ascii = (low >= ' ' && low < 0x7f) || low == '\r' || low == '\n' || low == '\t' || low == 0x1b;
        if (!is_ascii || head[at + 1 - low_byte] != '\0') return false;
    }
    return true;
}

// A log can start with stray bytes that look like a byte order mark. UTF-16 is never nearly all ASCII letters.
bool is_narrow_ascii(std::string_view head) {
    head = head.substr(0, 64);
    std::size_t plain = 0;
    for (const char byte : head) plain += (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\r' ? 1 : 0;
    return head.size() >= 32 && plain * 8 >= head.size() * 7;
}

}  // namespace

const char* utf16_encoding(std::string_view head) {
    if (is_narrow_ascii(head)) return nullptr;
    if (head.starts_with("\xff\xfe") || is_wide_ascii(head, 0)) return "UTF-16LE";
    if (head.starts_with("\xfe\xff") || is_wide_ascii(head, 1)) return "UTF-16BE";
    return nullptr;
}

std::optional<std::string> gbk_to_utf8(std::string_view text) {
    if (is_utf8(text)) return std::nullopt;
    std::string out;
    // Opening one costs far more than converting a line.
    thread_local Converter converter("GBK");
    converter.convert(text, out);
    if (!text.empty()) return std::nullopt;
    return out;
}

Utf16Decoder::Utf16Decoder(const char* encoding) : big_endian_(std::string_view(encoding) == "UTF-16BE") {}

void Utf16Decoder::feed(std::string_view bytes, std::string& out) {
    pending_.append(bytes);
    std::string_view rest = pending_;
    Converter converter(big_endian_ ? "UTF-16BE" : "UTF-16LE");
    while (rest.size() >= 2) {
        converter.convert(rest, out);
        if (rest.size() < 2 || errno == EINVAL) break;
        out += "\xef\xbf\xbd";
        rest.remove_prefix(2);
    }
    pending_ = std::string(rest);
}

std::string decode_text(std::string_view content) {
    std::string wide;
    if (const char* encoding = utf16_encoding(content)) {
        Utf16Decoder(encoding).feed(content, wide);
        content = wide;
    }
    if (content.starts_with("\xef\xbb\xbf")) content.remove_prefix(3);
    content = content.substr(0, content.find_last_not_of('\0') + 1);
    if (is_utf8(content)) return std::string(content);

    std::string text;
    for (const std::string_view line : split(content, '\n')) {
        const auto converted = gbk_to_utf8(line);
        text.append(converted ? *converted : line).append("\n");
    }
    text.pop_back();
    return text;
}

}  // namespace npudiag::kit
