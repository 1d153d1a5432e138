#include <array>
#include <cassert>
#include <cstdint>
#include <filesystem>

#include "input/content.hpp"
#include "input/same_content.hpp"
#include "npudiag/abi.h"

using namespace npudiag::host;

namespace {

std::string unpacked(const InputFile& file, std::size_t step_bytes) {
    Content content(file, 1U << 20U);
    std::string text;
    std::array<char, 4096> block{};
    while (const std::size_t got = content.read(text.size(), block.data(), step_bytes)) text.append(block.data(), got);
    return content.problem() ? "" : text;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const Descriptor copy = nameless_file(std::filesystem::temp_directory_path());
    write_all(copy.get(), {reinterpret_cast<const char*>(data), size}, "");
    InputFile file = plain_file("/proc/self/fd/" + std::to_string(copy.get()));
    file.flags |= NPUDIAG_FILE_COMPRESSED;
    assert(unpacked(file, 4096) == unpacked(file, 61));
    return 0;
}
