#pragma once

#include <map>
#include <string>
#include <vector>

#include "npudiag/kit/text.hpp"

namespace npudiag::host {

// Counts what the index leaves out under its reason, and keeps a few names of each.
class PassedOver {
public:
    void add(const std::string& reason, const std::string& path) {
        Group& group = groups_[reason];
        if (++group.count <= 3) group.examples.push_back(path);
    }

    std::vector<std::string> remarks() const {
        std::vector<std::string> sentences;
        for (const auto& [reason, group] : groups_) {
            const std::uint64_t more = group.count - group.examples.size();
            sentences.push_back("Passed over as " + reason + ": " + kit::join(group.examples, ", ") +
                                (more > 0 ? " and " + kit::with_commas(more) + " more." : "."));
        }
        return sentences;
    }

private:
    struct Group {
        std::uint64_t count = 0;
        std::vector<std::string> examples;
    };

    std::map<std::string, Group> groups_;
};

}  // namespace npudiag::host
