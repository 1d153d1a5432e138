// Finds the program.json of a kernel, and the Python source that it names.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "options.hpp"
#include "report/place.hpp"

namespace npudiag::bisector {

class FrontEnd {
public:
    // `work_folder` is the private one of a search, or empty.
    FrontEnd(const Options& options, const std::string& work_folder);

    // Adds the origin and the source to the place of an operation; any other stays as it is.
    KernelPlace mapped(KernelPlace place, const Kernel& kernel, std::size_t statement);
    const std::optional<Json>& function_with(const std::string& func_hash);
    // A program.json of only the functions that were found, for the kernels that outlast a search.
    std::string excerpt() const;
    // A `damaged-input` for each program.json that could not be read.
    const std::vector<Finding>& damage() const { return damage_; }

private:
    std::string run_path_;
    std::vector<std::string> programs_;  // the newest first
    std::map<std::string, std::optional<Json>> functions_;
    std::vector<Finding> damage_;
};

}  // namespace npudiag::bisector
