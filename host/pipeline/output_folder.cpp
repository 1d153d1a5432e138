#include "pipeline/output_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "npudiag/kit/files.hpp"
#include "npudiag/say.hpp"
#include "pipeline/masked_artifacts.hpp"
#include "store/format.hpp"
#include "system/descriptor.hpp"
#include "system/errors.hpp"
#include "system/log.hpp"
#include "system/machine.hpp"

namespace npudiag::host {
namespace {

// A run holds copies of logs that may be private.
constexpr mode_t private_folder = 0700;

// mkdir either makes the folder or fails, so two runs of one second get a folder each.
std::optional<std::string> make_timed_folder(const std::string& parent) {
    const std::string stamp = "npudiag_" + local_time_stamp();
    for (int attempt = 1;; ++attempt) {
        std::string name = parent + stamp + (attempt > 1 ? '_' + std::to_string(attempt) : "");
        if (mkdir(name.c_str(), private_folder) == 0) return name;
        if (errno != EEXIST) return std::nullopt;
    }
}

std::string make_default_folder() {
    if (const auto here = make_timed_folder("")) return *here;
    const Text cause = kit::system_cause();
    std::error_code error;
    const std::string temporary = std::filesystem::temp_directory_path(error) / "";
    const auto elsewhere = error ? std::nullopt : make_timed_folder(temporary);
    if (!elsewhere)
        throw WrongCall(
            say("cannot make an output folder here ({cause}); name one with -o DIR", {{"cause", Text(cause)}}));
    log(LogLevel::warning, say("cannot write in the current folder ({cause}); the run is stored in {elsewhere}",
                               {{"cause", Text(cause)}, {"elsewhere", *elsewhere}}));
    return *elsewhere;
}

// False if it was there. Folders above it are made as `mkdir -p` would.
bool make_named_folder(std::filesystem::path folder) {
    const std::string name = folder;
    while (folder.has_relative_path() && folder.has_parent_path() &&
           (!folder.has_filename() || folder.filename() == "."))
        folder = folder.parent_path();
    std::error_code error;
    if (folder.has_parent_path()) std::filesystem::create_directories(folder.parent_path(), error);
    if (mkdir(folder.c_str(), private_folder) == 0) return true;
    if (!error) error.assign(errno, std::generic_category());
    if (std::error_code absent; std::filesystem::is_directory(folder, absent)) return false;
    throw WrongCall(
        say("cannot make the output folder {name}: {cause}", {{"name", name}, {"cause", Text(error.message())}}));
}

void list_files(const std::filesystem::path& folder, std::vector<std::string>& files) {
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (entry.path().extension() == ".partial") {
            std::filesystem::remove_all(entry, error);
        } else if (entry.is_symlink(error)) {
            continue;
        } else if (entry.is_directory(error)) {
            list_files(entry, files);
        } else if (entry.is_regular_file(error)) {
            files.emplace_back(entry.path());
        }
    }
}

}  // namespace

OutputFolder::OutputFolder(const std::string& asked_for)
    : name_(asked_for.empty() ? make_default_folder() : asked_for) {
    if (!asked_for.empty()) was_made_ = make_named_folder(name_);
    std::error_code error;
    absolute_ = std::filesystem::canonical(name_);
    const std::string not_empty = say("the output folder {name} is not empty; name a new one", {{"name", name_}});
    if (!std::filesystem::is_empty(absolute_, error)) throw WrongCall(not_empty);
    // Of two runs that both found it empty, only one makes this file. A folder that was there keeps its mode, so
    // whatever is put straight into it is private by itself.
    if (!Descriptor(open((*this / store_name).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600))) {
        throw WrongCall(errno == EEXIST ? not_empty
                                        : say("cannot write in {name}: {cause}",
                                              {{"name", name_}, {"cause", kit::system_cause()}}));
    }
}

void OutputFolder::collect_artifacts(const std::string& analyzer, StoreWriter& store) const {
    std::vector<std::string> files;
    list_files(*this / analyzer, files);
    std::ranges::sort(files);
    mask_artifacts(*this / analyzer, files, store);
    for (const std::string& path : files) {
        std::error_code removed;
        const std::uint64_t size_bytes = std::filesystem::file_size(path, removed);
        if (!removed) store.add_artifact(analyzer, path.substr(absolute_.size() + 1), size_bytes);
    }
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
