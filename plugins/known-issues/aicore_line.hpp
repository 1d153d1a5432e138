// Recognises the lines of an AI Core error. aicerr-collector explains them; here they only decide what else in the
// process is a consequence, also when that analyzer does not run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace known_issues {

const std::vector<std::string>& aicore_literals();

// A core line or a task line. AI CPU, SDMA and HCCL timeouts share their first words, and do not count.
bool is_aicore_line(std::string_view text);

}  // namespace known_issues
