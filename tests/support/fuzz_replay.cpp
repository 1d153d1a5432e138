// Stands in for libFuzzer in ordinary builds: gives a fuzz target each seed of a folder, whole and cut short.
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include "npudiag/kit/files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace {

void replay(const std::string& seed) {
    // Every byte of a small seed; an odd step keeps a large one quick and still meets each alignment.
    const std::size_t step = (seed.size() / 2048 * 2) + 1;
    for (std::size_t cut = 0; cut <= seed.size(); cut += step) {
        // A copy of the exact size, so that a sanitizer sees a read past the end.
        const std::vector<std::uint8_t> bytes(seed.begin(), seed.end() - static_cast<std::ptrdiff_t>(cut));
        LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    int seeds = 0;
    for (const auto& entry : std::filesystem::directory_iterator(argv[1])) {
        const auto seed = npudiag::kit::read_file(entry.path(), 1U << 20U);
        if (!seed) return 1;
        std::printf("%s\n", entry.path().c_str());
        replay(*seed);
        ++seeds;
    }
    return seeds > 0 ? 0 : 1;
}
