#include "input/sniff.hpp"

#include <algorithm>
#include <array>

#include "npudiag/kit/encoding.hpp"
#include "npudiag/kit/text.hpp"

namespace npudiag::host {
namespace {

using namespace std::string_view_literals;

bool has_at(std::string_view start, std::size_t offset, std::string_view bytes) {
    return start.size() >= offset && start.substr(offset).starts_with(bytes);
}

bool is_model_weights(std::string_view start) {
    const bool is_torch = start.starts_with("PK\3\4") && kit::contains(start.substr(0, 320), "/data.pkl");
    const bool is_safetensors = has_at(start, 4, "\0\0\0\0{\""sv);
    return is_torch || is_safetensors || (start.starts_with("GGUF") && has_at(start, 5, "\0\0\0"sv));
}

// Logs hold stray control bytes, and long runs of NUL where a crash left blocks unwritten.
bool is_text(std::string_view start) {
    if (start.empty() || kit::utf16_encoding(start) != nullptr) return true;
    std::size_t plain = 0;
    std::size_t odd = 0;
    for (std::size_t at = 0; at < start.size();) {
        if (start[at] == '\0') {
            const std::size_t run = std::min(start.find_first_not_of('\0', at), start.size()) - at;
            const bool is_padding = run >= 64 || (at + run == start.size() && plain > 0);
            // A length or a magic number, as binary formats start with.
            if (!is_padding && at < 8) return false;
            odd += is_padding ? 0 : 1;
            at += run;
            continue;
        }
        const auto byte = static_cast<unsigned char>(start[at++]);
        ++(byte >= 0x20 || (byte >= '\a' && byte <= '\r') || byte == 0x1b ? plain : odd);
    }
    return plain > 0 && odd * 32 <= plain;
}

}  // namespace

FileKind sniff(std::string_view start) {
    if (is_model_weights(start)) return FileKind::model_weights;
    if (start.starts_with("\x1f\x8b\x08")) return FileKind::gzip;
    if (start.starts_with("\xfd\x37zXZ") || start.starts_with("\x28\xb5\x2f\xfd")) return FileKind::xz_or_zstd;
    if (start.starts_with("PK\3\4")) return FileKind::zip;
    if (has_at(start, 257, "ustar\0"sv) || has_at(start, 257, "ustar  \0"sv)) return FileKind::tar;
    return is_text(start) ? FileKind::text : FileKind::binary;
}

bool has_archive_name(std::string_view path) {
    const std::string name = kit::lower_case(kit::base_name(path));
    // Not only at the end: chat programs and browsers rename logs.zip to logs.zip.1 or logs.zip.txt.
    return std::ranges::any_of(std::array{".zip", ".tar", ".tgz", ".txz", ".tzst", ".gz", ".xz", ".zst"},
                               [&](const char* suffix) { return kit::contains(name, suffix); });
}

std::string_view without_compression_suffix(std::string_view path) {
    for (const std::string_view suffix : {".gz", ".xz", ".zst"}) {
        if (path.ends_with(suffix) && kit::base_name(path) != suffix)
            return path.substr(0, path.size() - suffix.size());
    }
    return path;
}

}  // namespace npudiag::host
