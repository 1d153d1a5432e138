// Unpacks tar and zip archives and compressed files, within limits that count over the whole run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "input/input_file.hpp"

namespace npudiag::host {

struct Unpacked {
    bool is_archive = false;             // else it was one compressed file, now named `single_name`
    std::vector<InputProblem> problems;  // their paths are left empty
    std::vector<std::string> links;      // entries that are no regular files
    std::vector<std::string> model_weights;
    std::uint64_t already_unpacked = 0;
};

class Unpacker {
public:
    explicit Unpacker(const InputLimits& limits) : limits_(limits) {}

    // Writes only regular files, and only under `folder`, which is new. An entry that lies unpacked in one of
    // `unpacked_beside` is left out, or it would count twice.
    Unpacked unpack(const std::string& packed_path, const std::string& folder, const std::string& single_name,
                    const std::vector<std::string>& unpacked_beside);

private:
    friend class Extraction;

    InputLimits limits_;
    std::uint64_t bytes_written_ = 0;
    std::uint64_t files_written_ = 0;
};

}  // namespace npudiag::host
