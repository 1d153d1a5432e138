// Step 2: a record's text to plain structs. What the text does not say stays empty.
#pragma once

#include <cstdint>
#include <npudiag/finding.hpp>
#include <optional>
#include <string>
#include <vector>

#include "rules.hpp"
#include "splitter.hpp"

namespace mssanitizer {

// A place in the code. A race has one for each access, a deadlock one for each pipe, other records one.
struct Site {
    std::string pipe{};
    std::string access{};  // "read" or "write"
    std::string thread{};  // "0,0,1"
    std::string blocks{};  // "aiv(0-2,5)"
    std::optional<std::uint64_t> block{};
    std::optional<std::uint64_t> address{};
    std::optional<std::uint64_t> device{};
    std::optional<std::uint64_t> pc{};
    std::vector<npudiag::Frame> frames{};
    std::optional<npudiag::Frame> place{};  // FILE:LINE, printed where there are no frames

    // The innermost frame that is not the toolkit's, else the place; or nullptr.
    const npudiag::Frame* location() const;
};

struct Record {
    const Kind* kind = nullptr;
    std::string kernel{};
    std::string memory{};
    std::string hazard{};
    std::string from_pipe{};
    std::string to_pipe{};
    std::string register_name{};
    std::string overshoot{};  // "8 byte(s) after the nearest allocation at ..."
    std::optional<std::uint64_t> address{};
    std::optional<std::uint64_t> size_bytes{};
    std::vector<Site> sites{};  // never empty
};

Record parse(const RecordText& text);

// Equal for the records that are one finding: the same fault at the same source lines, in any block.
std::string group_key(const RecordText& text);

}  // namespace mssanitizer
