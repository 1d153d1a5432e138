#include "pipeline/output_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>

#include "store/format.hpp"
#include "system/descriptor.hpp"
#include "system/errors.hpp"
#include "system/log.hpp"

namespace npudiag::host {
namespace {

// mkdir either makes the folder or fails, so two runs of one second get a folder each.
std::optional<std::string> make_timed_folder(const std::string& parent, mode_t mode) {
    const std::time_t time = std::time(nullptr);
    std::tm local{};
    std::array<char, 32> stamp{};
    std::strftime(stamp.data(), stamp.size(), "npudiag_%Y%m%d_%H%M%S", localtime_r(&time, &local));
    for (int attempt = 1;; ++attempt) {
        std::string name = parent + stamp.data() + (attempt > 1 ? '_' + std::to_string(attempt) : "");
        if (mkdir(name.c_str(), mode) == 0) return name;
        if (errno != EEXIST) return std::nullopt;
    }
}

std::string make_default_folder() {
    if (const auto here = make_timed_folder("", 0777)) return *here;
    const std::string cause = std::generic_category().message(errno);
    std::error_code error;
    const std::string temporary = std::filesystem::temp_directory_path(error) / "";
    const auto elsewhere = error ? std::nullopt : make_timed_folder(temporary, 0700);
    if (!elsewhere) throw WrongCall(fmt::format("cannot make an output folder here ({}); name one with -o DIR", cause));
    log(LogLevel::warning,
        fmt::format("cannot write in the current folder ({}); the run is stored in {}", cause, *elsewhere));
    return *elsewhere;
}

void list_files(const std::filesystem::path& folder, std::vector<std::pair<std::string, std::uint64_t>>& files) {
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (entry.path().extension() == ".partial") {
            std::filesystem::remove_all(entry, error);
        } else if (entry.is_symlink(error)) {
            continue;
        } else if (entry.is_directory(error)) {
            list_files(entry, files);
        } else if (entry.is_regular_file(error)) {
            files.emplace_back(entry.path(), entry.file_size(error));
        }
    }
}

}  // namespace

OutputFolder::OutputFolder(const std::string& asked_for)
    : name_(asked_for.empty() ? make_default_folder() : asked_for) {
    std::error_code error;
    if (!asked_for.empty()) was_made_ = std::filesystem::create_directories(name_, error);
    if (error) throw WrongCall(fmt::format("cannot make the output folder {}: {}", name_, error.message()));
    absolute_ = std::filesystem::canonical(name_);
    const std::string not_empty = fmt::format("the output folder {} is not empty; name a new one", name_);
    if (!std::filesystem::is_empty(absolute_, error)) throw WrongCall(not_empty);
    // Of two runs that both found it empty, only one makes this file.
    if (!Descriptor(open((*this / store_name).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666))) {
        throw WrongCall(errno == EEXIST
                            ? not_empty
                            : fmt::format("cannot write in {}: {}", name_, std::generic_category().message(errno)));
    }
}

void OutputFolder::collect_artifacts(const std::string& analyzer, StoreWriter& store) const {
    std::vector<std::pair<std::string, std::uint64_t>> files;
    list_files(*this / analyzer, files);
    std::ranges::sort(files);
    for (const auto& [path, size_bytes] : files)
        store.add_artifact(analyzer, path.substr(absolute_.size() + 1), size_bytes);
}

void OutputFolder::discard_if_refused(const std::function<void()>& work) const {
    try {
        work();
    } catch (const WrongCall&) {
        discard();
        throw;
    } catch (const Interrupted&) {
        discard();
        throw;
    }
}

void OutputFolder::discard() const {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(absolute_, ignored))
        std::filesystem::remove_all(entry, ignored);
    if (was_made_) std::filesystem::remove(absolute_, ignored);
}

}  // namespace npudiag::host
