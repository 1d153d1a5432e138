// The findings of active work, in words.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "disk/displaced.hpp"
#include "disk/file_tree.hpp"
#include "formats/signs.hpp"
#include "npudiag/finding.hpp"
#include "npudiag/visuals.hpp"
#include "report/place.hpp"

namespace npudiag::bisector {

// How a search went.
struct Account {
    Symptom symptom = Symptom::error;
    std::optional<Evidence> sign{};
    std::size_t runs = 0;
    unsigned clean_runs = 0;
    bool flaky = false;
    std::vector<std::string> notes{};
    std::vector<visuals::Range> narrowing{};
    Listing objects{};
};

Finding faulty_line(const KernelPlace& place, const std::vector<KernelPlace>& needs, bool needs_more,
                    const Account& account);
// The suspects are of one kernel.
Finding faulty_kernel(const std::vector<KernelPlace>& suspects, const std::string& reason, const Account& account);
Finding framework_fault(bool with_no_kernel_called, const Account& account);
Finding kernel_cleared(const std::string& kernel_file, const Account& account);
Finding not_reproduced(const RunResult& last, const Account& account);
Finding inconclusive(const std::string& reason, const std::string& advice, const std::vector<KernelPlace>& suspects,
                     const Account& account);

Finding source_line(const KernelPlace& place);
Finding serial_compile();
Finding recovered(const std::vector<std::string>& files, const std::vector<DisplacedFile>& kept);
Finding files_displaced(const std::vector<DisplacedFile>& kept);

}  // namespace npudiag::bisector
