#include "support/temp_folder.hpp"

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "npudiag/kit/files.hpp"

namespace npudiag::test {

TempFolder::TempFolder() : path_(std::filesystem::temp_directory_path() / "npudiag-test-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::write(std::string_view name, std::string_view content) const {
    kit::write_file(*this / name, content);
    return *this / name;
}

}  // namespace npudiag::test
