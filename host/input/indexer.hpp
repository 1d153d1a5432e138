// Walks the PATHs once, and lists the regular files under them.
#pragma once

#include <string>
#include <vector>

#include "input/input_file.hpp"
#include "input/scratch.hpp"

namespace npudiag::host {

struct IndexedInput {
    InputIndex index;
    std::vector<InputProblem> problems;
    std::vector<std::string> remarks;  // on what was passed over, such as FIFOs
};

// Throws WrongCall for the first PATH that cannot be opened.
void check_paths(const std::vector<std::string>& paths);

IndexedInput index_input(const std::vector<std::string>& paths, const InputLimits& limits, Scratch& scratch);

}  // namespace npudiag::host
