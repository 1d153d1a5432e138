#include "input/text_survey.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace npudiag::host {
namespace {

// Vector extensions give SSE2, AVX2 or NEON from one source, at any level of optimisation.
using NarrowLanes = unsigned char __attribute__((vector_size(16)));

template <class Lanes>
[[gnu::always_inline]] inline TextSurvey survey_with(std::string_view text) {
    constexpr std::size_t most_rounds = 255;  // so that no lane overflows
    constexpr std::uint64_t even_bytes = 0x00ff00ff00ff00ff;
    TextSurvey survey;
    std::array<std::uint64_t, sizeof(Lanes) / sizeof(std::uint64_t)> words{};
    Lanes odd{};  // in its high bits
    while (text.size() >= sizeof(Lanes)) {
        const std::size_t size = std::min(text.size() / sizeof(Lanes), most_rounds) * sizeof(Lanes);
        Lanes line_ends{};
#pragma GCC unroll 4
        for (std::size_t at = 0; at < size; at += sizeof(Lanes)) {
            Lanes bytes;
            std::memcpy(&bytes, text.data() + at, sizeof bytes);
            line_ends -= reinterpret_cast<Lanes>(bytes == '\n');
            odd |= bytes | reinterpret_cast<Lanes>(bytes == '\x1b');
        }
        std::memcpy(words.data(), &line_ends, sizeof line_ends);
        std::uint64_t pairs = 0;
        for (const std::uint64_t word : words) pairs += (word & even_bytes) + ((word >> 8U) & even_bytes);
        survey.line_ends += (pairs * 0x0001000100010001) >> 48U;
        text.remove_prefix(size);
    }
    std::memcpy(words.data(), &odd, sizeof odd);
    survey.is_plain = std::ranges::all_of(words, [](std::uint64_t word) { return (word & 0x8080808080808080) == 0; });
    for (const char byte : text) {
        survey.line_ends += byte == '\n' ? 1 : 0;
        if (byte == '\x1b' || static_cast<unsigned char>(byte) >= 0x80) survey.is_plain = false;
    }
    return survey;
}

#if defined(__x86_64__)
using WideLanes = unsigned char __attribute__((vector_size(32)));

[[gnu::target("avx2")]] TextSurvey survey_with_avx2(std::string_view text) { return survey_with<WideLanes>(text); }
#endif

}  // namespace

TextSurvey survey_text(std::string_view text) {
#if defined(__x86_64__)
    constexpr std::size_t least_wide_bytes = 256;
    if (text.size() >= least_wide_bytes && __builtin_cpu_supports("avx2")) return survey_with_avx2(text);
#endif
    return survey_with<NarrowLanes>(text);
}

}  // namespace npudiag::host
