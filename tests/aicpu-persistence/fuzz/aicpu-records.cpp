// The first byte picks the kind of file, the platform and the layout; the rest is the stream.
#include <array>
#include <cassert>

#include "../memory_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    constexpr std::array stems{"aicpu.data", "DATA_PREPROCESS.AICPU", "DATA_PREPROCESS.DP",
                               "DATA_PREPROCESS.AICPU_MODEL", "DATA_PREPROCESS.AICPUMI"};
    if (size == 0 || size > 1U << 16U) return 0;
    const std::string_view stream(reinterpret_cast<const char*>(data) + 1, size - 1);
    const auto import = [&](std::size_t slice_bytes, std::size_t block_bytes) {
        aicpu::testing::MemoryInput input(block_bytes);
        input.add_sliced(std::string("device_0/data/") + stems[(data[0] & 7U) % stems.size()] + ".0", stream,
                         slice_bytes);
        input.add("device_0/data/ts_track.data.0.slice_0", stream);
        if ((data[0] & 8U) != 0) input.add("device_0/info.json.0", R"({"platform_version":"15"})");
        return input.import((data[0] & 16U) != 0 ? aicpu::UnitLayout::ns : aicpu::UnitLayout::ms);
    };
    const auto whole = import(size, size);
    const auto in_pieces = import(333, 37);
    assert(whole.bytes_accounted() == stream.size());
    assert(in_pieces.bytes_accounted() == stream.size());
    assert(whole.rows == in_pieces.rows);
    assert(whole.result.summary.records == in_pieces.result.summary.records);
    return 0;
}
