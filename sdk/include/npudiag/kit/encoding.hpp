// Text as other systems save it. Link npudiag::kit.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace npudiag::kit {

// A whole small file as UTF-8: UTF-16 and GBK are converted, and a byte order mark and a tail of NUL bytes go.
// Bytes that fit no encoding stay as they are. Run::search does the same for logs of any size.
std::string decode_text(std::string_view content);

// The iconv name of the UTF-16 form that a file with this start has, or nullptr.
const char* utf16_encoding(std::string_view head);

// Nothing if it is UTF-8 already, or if any of it is not GBK.
std::optional<std::string> gbk_to_utf8(std::string_view text);

// Converts a stream that may be cut anywhere. What cannot be converted becomes U+FFFD.
class Utf16Decoder {
public:
    explicit Utf16Decoder(const char* encoding);
    void feed(std::string_view bytes, std::string& out);

private:
    bool big_endian_;
    std::string pending_;
};

}  // namespace npudiag::kit
