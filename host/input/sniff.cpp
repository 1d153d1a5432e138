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

bool is_media(std::string_view start) {
    constexpr std::array magics{"\xff\xd8\xff"sv, "\x89PNG\r\n"sv, "fLaC\0"sv,     "OggS\0"sv,
                                "PAR1\x15"sv,     "ARROW1\0"sv,    "\x89HDF\r\n"sv};
    return std::ranges::any_of(magics, [&](std::string_view magic) { return start.starts_with(magic); }) ||
           (start.starts_with("RIFF") && (has_at(start, 8, "WAVE") || has_at(start, 8, "WEBP"))) ||
           (start.starts_with("\0\0\0"sv) && has_at(start, 4, "ftyp"));
}

bool is_packed(std::string_view start) {
    const bool is_tar = has_at(start, 257, "ustar\0"sv) || has_at(start, 257, "ustar  \0"sv);
    return is_tar || !compression_of(start).empty() || start.starts_with("7z\xbc\xaf\x27\x1c");
}

// RAR, a part of a split zip, lz4, lzop, lzip, compress and lzma.
bool is_packed_otherwise(std::string_view start) {
    constexpr std::array magics{"Rar!\x1a\x07"sv, "PK\7\x08"sv, "\x04\x22\x4d\x18"sv,
                                "\x89LZO\0"sv,    "LZIP\1"sv,   "\x1f\x9d\x90"sv};
    return std::ranges::any_of(magics, [&](std::string_view magic) { return start.starts_with(magic); }) ||
           (start.starts_with("\x5d\0\0"sv) && has_at(start, 5, "\xff\xff\xff\xff\xff\xff\xff\xff"));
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

std::string_view compression_of(std::string_view start) {
    if (start.starts_with("\x1f\x8b\x08")) return "gzip";
    if (start.starts_with("\xfd\x37zXZ")) return "xz";
    if (start.starts_with("BZh") && has_at(start, 4, "1AY&SY")) return "bzip2";
    // pzstd puts a frame of its own first.
    return has_at(start, start.starts_with("\x50\x2a\x4d\x18") ? 12 : 0, "\x28\xb5\x2f\xfd") ? "zstd" : "";
}

FileKind sniff(std::string_view start) {
    if (is_model_weights(start)) return FileKind::model_weights;
    if (compression_of(start) == "gzip") return FileKind::gzip;
    if (start.starts_with("PK\3\4")) return FileKind::zip;
    if (is_packed(start)) return FileKind::packed;
    if (is_packed_otherwise(start)) return FileKind::packed_otherwise;
    if (start.starts_with("\0\5\x16\7\0\2\0\0"sv)) return FileKind::macos_metadata;
    if (is_media(start)) return FileKind::media;
    return is_text(start) ? FileKind::text : FileKind::binary;
}

bool has_archive_name(std::string_view path) {
    const std::string name = kit::lower_case(kit::base_name(path));
    // Not only at the end: chat programs and browsers rename logs.zip to logs.zip.1 or logs.zip.txt.
    return std::ranges::any_of(
        std::array{".zip", ".tar", ".tgz", ".txz", ".tzst", ".tbz", ".7z", ".gz", ".xz", ".zst", ".bz2"},
        [&](const char* suffix) { return kit::contains(name, suffix); });
}

std::string_view without_compression_suffix(std::string_view path) {
    for (const std::string_view suffix : {".gz", ".xz", ".zst", ".bz2"}) {
        if (path.ends_with(suffix) && kit::base_name(path) != suffix)
            return path.substr(0, path.size() - suffix.size());
    }
    return path;
}

}  // namespace npudiag::host
