// Reads every dump of the input, on many threads, and reports them in order.
//
// It stores these records:
//   exception-dump  for each such dump, for other analyzers: file, tensors and tiling_hex
//   origin          each dump that turned finite inputs into NaN or Inf earlier than all before it
//   totals          its Totals, and `origin_types`: how many such dumps each type of operator has
#pragma once

#include "npudiag/plugin.hpp"

namespace npudiag::dump {

Scanned scan(const Run& run);

}  // namespace npudiag::dump
