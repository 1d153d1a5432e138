// Log lines and source lines, quoted beside their numbers.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "npudiag/finding.hpp"
#include "report/text_block.hpp"

namespace npudiag::host {

// The log lines that a report has shown, so that none is shown twice.
class QuotedLines {
public:
    bool has(const Evidence& evidence) const;
    void add(const Evidence& evidence);

private:
    std::set<std::string> lines_;
};

struct QuoteLimits {
    std::size_t lines;
    std::size_t rows_per_line;  // of a line that has no mark to be cut around, or a long one
};

// Gives the evidence that it quoted.
std::vector<const Evidence*> add_evidence(TextBlock& block, const std::vector<Evidence>& evidence,
                                          const QuotedLines& quoted, const QuoteLimits& limits);
// The frame's line, with `reach` lines on each side.
void add_snippet(TextBlock& block, const Frame& frame, std::size_t indent, std::size_t reach);

}  // namespace npudiag::host
