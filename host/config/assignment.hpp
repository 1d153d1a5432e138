#pragma once

#include <string>
#include <vector>

namespace npudiag::host {

// One option set in one place, not yet checked.
struct Assignment {
    std::string analyzer;  // empty for an option of the host
    std::string option;    // empty where a configuration only names the analyzer
    std::vector<std::string> values;
    std::string origin;       // for messages: "site.yaml:12" or "--jobs"
    std::string base_folder;  // of relative paths; empty for the current folder
    bool is_map = false;      // no option takes one
};

// One file's, or the command line's. A later layer replaces what an earlier one set.
using Layer = std::vector<Assignment>;

}  // namespace npudiag::host
