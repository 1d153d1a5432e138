// Finds the files of a build that was made elsewhere, or has moved. Link npudiag::kit-symbolizer.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "npudiag/finding.hpp"

namespace npudiag::kit {

// Each folder is walked once, when it is first asked for. Use it from one thread at a time.
class SourceFinder {
public:
    // A walk goes level by level, and stops after this many entries.
    static constexpr std::size_t most_entries = 200000;

    // The regular files called `name` at any depth under `folder`: the shallowest first, then by path.
    std::vector<std::string> files_named(std::string_view name, const std::string& folder);

    // `recorded` itself if it is absolute and there; else the file under `folders` whose path has the longest tail in
    // common with it. Of equals, the earlier folder wins, then the shallower file. Nothing if that leaves two that
    // differ: a line of the wrong file would mislead.
    std::optional<std::string> find(const std::string& recorded, const std::vector<std::string>& folders);

    // Gives the frame its line and two on each side. False if there is no such file or line.
    bool add_snippet(Frame& frame, const std::vector<std::string>& folders);

    // The folders whose walk stopped at most_entries.
    std::vector<std::string> folders_cut_short() const;

private:
    struct Listing {
        std::vector<std::string> folders;
        std::unordered_map<std::string, std::vector<std::size_t>> folders_of_name;
        bool cut_short = false;
    };
    const Listing& listing(const std::string& folder);

    std::map<std::string, Listing> listings_;
    std::string last_path_;  // frames come in runs from one file
    std::string last_text_;
    std::vector<std::size_t> last_line_starts_;
};

// The frame's own line out of its snippet, trimmed; empty if it has none.
std::string source_line(const Frame& frame);

}  // namespace npudiag::kit
