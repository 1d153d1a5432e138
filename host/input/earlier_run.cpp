#include "input/earlier_run.hpp"

#include "npudiag/utf8.hpp"
#include "store/format.hpp"
#include "system/log.hpp"

namespace npudiag::host {

EarlierRun::EarlierRun(std::string folder, Scratch& scratch) : folder_(std::move(folder)) {
    try {
        read_store(scratch);
    } catch (const std::runtime_error& error) {
        log(LogLevel::info, error.what());
    }
}

void EarlierRun::read_store(Scratch& scratch) {
    Database store = open_store(folder_, [&] { return scratch.new_folder(); });
    for (Statement row = store.query("SELECT path, size_bytes FROM artifacts"); row.next();) {
        artifact_sizes_.emplace(row.text(0), row.count(1));
        struct stat status{};
        if (lstat((folder_ + '/' + row.string(0)).c_str(), &status) == 0 && status.st_nlink > 1)
            linked_artifacts_.emplace(status.st_dev, status.st_ino);
    }
    if (store.number("SELECT state = 'running' FROM run") == 0) return;
    unfinished_since_s_ = store.number("SELECT strftime('%s', max(started_at)) FROM scans");
    for (Statement row = store.query("SELECT name FROM analyzers WHERE EXISTS (SELECT 1 FROM scans)"); row.next();)
        unlisted_folders_.insert(row.string(0));
}

bool EarlierRun::wrote(const std::string& disk_path) const {
    const std::string path = to_valid_utf8(std::string_view(disk_path).substr(folder_.size() + 1));
    if (path == store_name || path == std::string(store_name) + "-journal") return true;
    struct stat status{};
    if (stat(disk_path.c_str(), &status) != 0) return false;
    if (const auto listed = artifact_sizes_.find(path); listed != artifact_sizes_.end())
        return listed->second == static_cast<std::uint64_t>(status.st_size);
    if (linked_artifacts_.contains({status.st_dev, status.st_ino})) return true;
    const std::string top = path.substr(0, path.find('/'));
    if (!unfinished_since_s_ || top == path) return false;
    return top == scratch_name || (unlisted_folders_.contains(top) && status.st_mtime >= *unfinished_since_s_);
}

}  // namespace npudiag::host
