// Copies an incident's files to aicerror_<n>/collection/, to hand on to whoever mends the kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "input_files.hpp"

namespace aicerr {

std::string incident_folder(std::size_t number);

struct CollectedFile {
    const char* folder;
    const FoundFile* file;
};
std::vector<CollectedFile> files_to_collect(const IncidentFiles& files);

class Collector {
public:
    Collector(const InputFiles& input, std::uint64_t limit_bytes) : input_(input), limit_bytes_(limit_bytes) {}

    // False if the limit was reached before this incident, or a file could not be copied; finish() says so.
    bool collect(std::size_t number, const IncidentFiles& files);
    void finish() const;

private:
    void copy(const FoundFile& file, const std::string& target);

    const InputFiles& input_;
    std::uint64_t limit_bytes_;
    std::uint64_t copied_bytes_ = 0;
    std::map<std::size_t, std::string> copies_;
    std::size_t passed_over_ = 0;
    std::string first_failure_;
};

}  // namespace aicerr
