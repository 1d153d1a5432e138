// Step 3: a record to a finding. Findings are plain values, so this needs no host and is easy to test.
#pragma once

#include <cstdint>
#include <npudiag/finding.hpp>

#include "splitter.hpp"

namespace mssanitizer {

// `text` is the first of `count` equal records.
npudiag::Finding diagnose(const RecordText& text, std::uint64_t count);

}  // namespace mssanitizer
