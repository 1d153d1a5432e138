// A statement of a kernel, with the front-end line behind it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "formats/kernel.hpp"
#include "formats/source_map.hpp"
#include "npudiag/finding.hpp"

namespace npudiag::bisector {

struct KernelPlace {
    std::string kernel_file{};
    std::string func_hash{};
    std::size_t line = 0;
    std::size_t end_line = 0;
    std::string code{};
    std::string operation{};  // the function that it calls; empty if it is no tile operation
    Origin origin{};
    std::optional<Frame> source{};  // with a snippet if the file can be read

    Json facts() const;
    // "model.py:65"; empty if unknown.
    std::string source_in_words() const;
    // The statement, and the Python line if that can be read.
    std::vector<Evidence> evidence(const std::string& label) const;
};

// What the kernel alone tells.
KernelPlace place_of(const Kernel& kernel, std::size_t statement);
// Of the statement that covers a line, else of the bare line.
KernelPlace place_of_line(const Kernel& kernel, std::size_t line);

}  // namespace npudiag::bisector
