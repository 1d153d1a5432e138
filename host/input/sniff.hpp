// What a file is, by its first bytes.
#pragma once

#include <cstdint>
#include <string_view>

namespace npudiag::host {

constexpr std::size_t sniff_bytes = 4096;

enum class FileKind : std::uint8_t { text, binary, model_weights, gzip, xz_or_zstd, tar, zip };

FileKind sniff(std::string_view start);

// Packed data is unpacked unasked only under such a name: wheels, spreadsheets and .npz files are zip files too.
bool has_archive_name(std::string_view path);
// The name less ".gz", ".xz" or ".zst".
std::string_view without_compression_suffix(std::string_view path);

}  // namespace npudiag::host
