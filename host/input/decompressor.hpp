// gzip, xz, zstd and bzip2, each by its own library. libarchive's filters would drop up to 64 KiB before a cut, which
// is where a log has its error.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace npudiag::host {

// Reads one member; a file may hold several, end to end.
class Decompressor {
public:
    enum class State : std::uint8_t { within_member, after_member, damaged };

    // `format` is as compression_of() gives it.
    static std::unique_ptr<Decompressor> of(std::string_view format);

    Decompressor() = default;
    Decompressor(const Decompressor&) = delete;
    Decompressor& operator=(const Decompressor&) = delete;
    virtual ~Decompressor() = default;

    // Shortens `packed` by what it took, and `room` by what it filled.
    virtual State step(std::span<char>& packed, std::span<char>& room) = 0;
    // The library's words for the damage; null if it has none.
    virtual const char* cause() const { return nullptr; }
};

}  // namespace npudiag::host
