#include "rules/data_files.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/run.hpp"
#include "npudiag/say.hpp"

namespace known_issues {

using npudiag::say;
using npudiag::Text;

namespace kit = npudiag::kit;
namespace fs = std::filesystem;

bool is_folder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

std::vector<std::string> files_in(const std::string& folder, const std::vector<std::string>& endings) {
    std::vector<std::string> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const std::string name = kit::lower_case(entry->path().filename().string());
        const auto ends_name = [&](const std::string& ending) { return name.ends_with(ending); };
        if (!name.starts_with('.') && std::ranges::any_of(endings, ends_name)) files.push_back(entry->path().string());
    }
    if (error)
        throw npudiag::UsageError(say("{folder}: the folder cannot be read: {cause}",
                                      {{"folder", folder}, {"cause", Text(error.message())}}));
    std::sort(files.begin(), files.end());
    return files;
}

std::vector<std::string> installed_files(const std::vector<std::string>& data_folders, const std::string& subfolder,
                                         const std::vector<std::string>& endings) {
    std::vector<std::string> files;
    for (const std::string& data_folder : data_folders) {
        const std::string folder = (fs::path(data_folder) / subfolder).string();
        if (!is_folder(folder)) continue;
        for (std::string& file : files_in(folder, endings)) files.push_back(std::move(file));
    }
    if (files.empty())
        throw std::runtime_error(say(
            "the installation is incomplete: there is no {ending} file in {subfolder}/ under {data_folders}",
            {{"ending", endings.at(0)}, {"subfolder", subfolder}, {"data_folders", kit::join(data_folders, " or ")}}));
    return files;
}

std::string read_data_file(const std::string& path, const char* what, std::uint64_t most_bytes) {
    std::optional<std::string> content = kit::read_file(path, most_bytes + 1);
    if (!content)
        throw npudiag::UsageError(say("{path}: the {what} cannot be read: {cause}",
                                      {{"path", path}, {"what", Text(what)}, {"cause", kit::system_cause()}}));
    return std::move(*content);
}

}  // namespace known_issues
