#include "input/decompressor.hpp"

#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>

namespace npudiag::host {
namespace {

// The streams of zlib, liblzma and libbz2 have the same four members.
template <class Stream, class Decode>
auto decode_step(Stream& stream, std::span<char>& packed, std::span<char>& room, Decode decode) {
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(packed.data());
    stream.avail_in = static_cast<decltype(stream.avail_in)>(packed.size());
    stream.next_out = reinterpret_cast<decltype(stream.next_out)>(room.data());
    stream.avail_out = static_cast<decltype(stream.avail_out)>(room.size());
    const auto result = decode();
    packed = packed.last(stream.avail_in);
    room = room.last(stream.avail_out);
    return result;
}

class GzipDecompressor final : public Decompressor {
public:
    GzipDecompressor() {
        if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
    }
    ~GzipDecompressor() override { inflateEnd(&stream_); }

    State step(std::span<char>& packed, std::span<char>& room) override {
        const int result = decode_step(stream_, packed, room, [&] { return inflate(&stream_, Z_NO_FLUSH); });
        if (result == Z_STREAM_END) return State::after_member;
        return result == Z_OK || result == Z_BUF_ERROR ? State::within_member : State::damaged;
    }
    const char* cause() const override { return stream_.msg; }

private:
    z_stream stream_{};
};

class XzDecompressor final : public Decompressor {
public:
    XzDecompressor() {
        if (lzma_stream_decoder(&stream_, UINT64_MAX, 0) != LZMA_OK) throw std::bad_alloc();
    }
    ~XzDecompressor() override { lzma_end(&stream_); }

    State step(std::span<char>& packed, std::span<char>& room) override {
        const lzma_ret result = decode_step(stream_, packed, room, [&] { return lzma_code(&stream_, LZMA_RUN); });
        if (result == LZMA_STREAM_END) return State::after_member;
        return result == LZMA_OK || result == LZMA_BUF_ERROR ? State::within_member : State::damaged;
    }

private:
    lzma_stream stream_{};
};

class Bzip2Decompressor final : public Decompressor {
public:
    Bzip2Decompressor() {
        if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
    }
    ~Bzip2Decompressor() override { BZ2_bzDecompressEnd(&stream_); }

    State step(std::span<char>& packed, std::span<char>& room) override {
        const int result = decode_step(stream_, packed, room, [&] { return BZ2_bzDecompress(&stream_); });
        if (result == BZ_STREAM_END) return State::after_member;
        return result == BZ_OK ? State::within_member : State::damaged;
    }

private:
    bz_stream stream_{};
};

class ZstdDecompressor final : public Decompressor {
public:
    ZstdDecompressor() {
        if (!stream_) throw std::bad_alloc();
    }

    // A call that fails does not tell what it wrote. So none gets both to finish a block and to look at the next.
    State step(std::span<char>& packed, std::span<char>& room) override {
        constexpr std::size_t block_header_bytes = 3;
        const std::size_t wanted = has_more_to_give_ ? 0 : std::max(hint_, block_header_bytes + 1) - block_header_bytes;
        ZSTD_inBuffer in{packed.data(), std::min(packed.size(), wanted), 0};
        ZSTD_outBuffer out{room.data(), room.size(), 0};
        hint_ = ZSTD_decompressStream(stream_.get(), &out, &in);
        if (ZSTD_isError(hint_) != 0) return State::damaged;
        packed = packed.subspan(in.pos);
        room = room.subspan(out.pos);
        has_more_to_give_ = room.empty();
        return hint_ == 0 ? State::after_member : State::within_member;
    }
    const char* cause() const override { return ZSTD_getErrorName(hint_); }

private:
    std::unique_ptr<ZSTD_DStream, std::size_t (*)(ZSTD_DStream*)> stream_{ZSTD_createDStream(), ZSTD_freeDStream};
    std::size_t hint_ = 0;  // the rest of the block, and the next one's header
    bool has_more_to_give_ = false;
};

}  // namespace

std::unique_ptr<Decompressor> Decompressor::of(std::string_view format) {
    if (format == "xz") return std::make_unique<XzDecompressor>();
    if (format == "zstd") return std::make_unique<ZstdDecompressor>();
    if (format == "bzip2") return std::make_unique<Bzip2Decompressor>();
    return std::make_unique<GzipDecompressor>();
}

}  // namespace npudiag::host
