// A kernel's name is <stem>[_<tiling key>][_mix_aic|_mix_aiv], or <stem>__kernel0.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core_line.hpp"

namespace aicerr {

std::string_view without_mix_suffix(std::string_view kernel);

// The stems that the kernel's files may have, longest first: a number at the end may or may not be a tiling key.
std::vector<std::string> possible_stems(std::string_view kernel);

// The name that people know: "GatherV3" for GatherV3_9e31943a1a48bf81ddff1fc6379e0be3_high_performance_10330.
std::string readable_kernel_name(std::string_view kernel, Number tiling_key);

// The symbols at which a core of that type may have started, likeliest first.
std::vector<std::string> entry_symbols(std::string_view kernel, CoreType type, Number tiling_key);

}  // namespace aicerr
