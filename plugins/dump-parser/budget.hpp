// Which tensors are written when all of them would pass --extract-limit.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "statistics.hpp"

namespace npudiag::dump {

// What a first reading found. Its statistics are kept, so that a tensor is read again only to be written.
struct SurveyedTensor {
    std::optional<Statistics> statistics{};
    std::uint64_t result_bytes = 0;
    bool chosen = false;
};

struct SurveyedDump {
    bool is_exception = false;
    std::int64_t order = 0;
    std::vector<SurveyedTensor> tensors{};
};

// Exception dumps first, then tensors with NaN or Inf, then the rest; each from the earliest on. A tensor that does
// not fit leaves its room to smaller ones.
void choose_within(std::vector<SurveyedDump>& dumps, std::uint64_t limit_bytes);

}  // namespace npudiag::dump
