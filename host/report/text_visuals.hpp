// Tables and charts in characters.
#pragma once

#include <cstddef>

#include "npudiag/json.hpp"
#include "report/text_block.hpp"

namespace npudiag::host {

// See npudiag/visuals.hpp. Of an unknown type, only the title is shown.
void add_visual(TextBlock& block, const Json& visual, std::size_t indent, std::size_t most_rows);

}  // namespace npudiag::host
