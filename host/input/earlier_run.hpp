// Tells the files that an earlier run wrote from those that a user keeps beside its run.db.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "input/scratch.hpp"

namespace npudiag::host {

class EarlierRun {
public:
    // `folder` holds a run.db. If that is damaged, nothing beside it counts as the run's.
    EarlierRun(std::string folder, Scratch& scratch);

    // For a regular file under the folder.
    bool wrote(const std::string& disk_path) const;

private:
    void read_store(Scratch& scratch);

    std::string folder_;
    std::map<std::string, std::uint64_t> artifact_sizes_;
    std::set<std::pair<dev_t, ino_t>> linked_artifacts_;
    // A run that was killed, or is still going, has not listed its files yet.
    std::optional<std::int64_t> unfinished_since_s_;
    std::set<std::string> unlisted_folders_;
};

}  // namespace npudiag::host
