// What a file is, by its first bytes.
#pragma once

#include <cstdint>
#include <string_view>

namespace npudiag::host {

constexpr std::size_t sniff_bytes = 4096;

enum class FileKind : std::uint8_t {
    text,
    binary,
    model_weights,
    media,           // pictures, sound, film and tables, as data sets hold them
    macos_metadata,  // the "._name" that macOS puts beside each file in a tar or on a foreign disk
    gzip,
    zip,
    packed,           // any other archive or compression that can be unpacked
    packed_otherwise  // in a form that is not read
};

FileKind sniff(std::string_view start);
// "gzip", "xz", "zstd", "bzip2", or empty.
std::string_view compression_of(std::string_view start);

// A zip is unpacked unasked only under such a name: wheels, spreadsheets and .npz files are zip files too.
bool has_archive_name(std::string_view path);
// The name less ".gz", ".xz", ".zst" or ".bz2".
std::string_view without_compression_suffix(std::string_view path);

}  // namespace npudiag::host
