#include "places/this_machine.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <tuple>

#include "input/indexer.hpp"
#include "launch/job_folder.hpp"
#include "npudiag/kit/text.hpp"
#include "places/place_pattern.hpp"
#include "report/wording.hpp"
#include "system/errors.hpp"

namespace npudiag::host {
namespace {

// In one's own folder, a container's root writes too. Where anyone may write, only one's own files count.
bool is_this_users(const std::string& place, const struct stat& file) {
    if (file.st_uid == geteuid()) return true;
    std::error_code ignored;
    const std::filesystem::path path = std::filesystem::absolute(place);
    struct stat folder{};
    stat((std::filesystem::is_directory(path, ignored) ? path : path.parent_path()).c_str(), &folder);
    return (folder.st_mode & S_IWOTH) == 0 &&
           (file.st_uid == folder.st_uid || (file.st_uid == 0 && folder.st_uid == geteuid()));
}

class PlaceFinder {
public:
    // `is_wanted` is asked of each file of this user's.
    PlaceFinder(bool only_first_set, Admit is_wanted)
        : only_first_set_(only_first_set), is_wanted_(std::move(is_wanted)) {}

    void search(const std::vector<std::string>& places, bool is_machines) {
        for (const std::string& place : places) {
            const PlaceSearch search = search_place(place, only_first_set_ && !is_machines);
            tried_.insert(tried_.end(), search.tried.begin(), search.tried.end());
            for (const std::string& path : search.paths) add(path, is_machines);
        }
    }

    void pass_over(const std::vector<std::string>& paths) {
        for (const std::string& path : paths) is_new(path);
    }

    bool has_found_any() const { return !input_.paths.empty(); }

    std::string nothing_found() const {
        std::vector<Text> lines{say("found no logs of a job on this machine."),
                                say("Looked for: {places}.", {{"places", kit::join(tried_, ", ")}})};
        lines.insert(lines.end(), unread_.begin(), unread_.end());
        if (!others_->empty()) lines.push_back(others_in_words(*others_));
        lines.push_back(say("Run this as the job's user, in its container and its folder. Or:"));
        lines.push_back(say("  npudiag analyze PATH       reads a log, a folder or an archive"));
        lines.push_back(say("  npudiag analyze -          reads a paste, or a pipe from `docker logs`"));
        lines.push_back(say("  npudiag launch -- COMMAND  runs the job again, and diagnoses it if it fails"));
        return say_list(lines, "\n  ");
    }

    InputSelection finish(bool says_what_it_read) {
        input_.admit = [input = input_, is_wanted = is_wanted_, others = others_](
                           const std::string& path, const std::string& disk_path, const struct stat& status) {
            if (!input.found.contains(path) || input.machine_logs.contains(path)) return true;
            if (!is_wanted(path, disk_path, status)) return false;
            if (is_this_users(path, status)) return true;
            others->push_back(disk_path);
            return false;
        };
        std::vector<Text> known = unread_;
        if (says_what_it_read && has_found_any())
            known.insert(known.begin(), say("Read on this machine: {places}.", {{"places", few_names(input_.paths)}}));
        input_.remarks = [known, others = others_] {
            std::vector<Text> remarks = known;
            if (!others->empty()) remarks.push_back(others_in_words(*others));
            return remarks;
        };
        return std::move(input_);
    }

private:
    static Text others_in_words(const std::vector<std::string>& paths) {
        return say_counted(paths.size(), "Passed over {count} file of another user; give it as a PATH to read it.",
                           "Passed over {count} files of other users; give them as a PATH to read them.");
    }

    bool is_new(const std::string& path) {
        std::error_code error;
        const std::string whole = std::filesystem::canonical(path, error);
        return seen_.insert(error ? path : whole).second;
    }

    // A place that is there but holds nothing of ours is no find.
    bool holds_a_file(const std::string& path) const {
        namespace fs = std::filesystem;
        std::vector<std::string> others;
        const auto counts = [&](const std::string& file) {
            struct stat status{};
            if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
                !is_wanted_(path, file, status))
                return false;
            if (!is_this_users(path, status)) others.push_back(file);
            return is_this_users(path, status);
        };
        if (counts(path)) return true;
        std::error_code error;
        const auto options = fs::directory_options::skip_permission_denied;
        for (fs::recursive_directory_iterator at(path, options, error), end; !error && at != end; at.increment(error)) {
            if (counts(at->path())) return true;
        }
        others_->insert(others_->end(), others.begin(), others.end());
        return false;
    }

    void add(const std::string& path, bool is_machines) {
        if (!is_new(path)) return;
        std::error_code ignored;
        if (const std::error_code error = opening_error(path)) {
            unread_.push_back(say("{path} was not read: {cause}.", {{"path", path}, {"cause", Text(error.message())}}));
        } else if (is_machines
                       ? std::filesystem::is_regular_file(path, ignored) || std::filesystem::is_directory(path, ignored)
                       : holds_a_file(path)) {
            input_.paths.push_back(path);
            input_.found.insert(path);
            if (is_machines) input_.machine_logs.insert(path);
        } else {
            tried_.push_back(path);
        }
    }

    bool only_first_set_;
    Admit is_wanted_;
    InputSelection input_;
    std::set<std::string> seen_;
    std::vector<std::string> tried_;
    std::vector<Text> unread_;
    std::shared_ptr<std::vector<std::string>> others_ = std::make_shared<std::vector<std::string>>();
};

void search_job_places(PlaceFinder& finder, const Settings& settings) {
    finder.search(settings.texts("log-folder"), false);
    finder.search(settings.texts("job-files"), false);
}

}  // namespace

InputSelection logs_of_this_machine(const Settings& settings, const std::vector<std::string>& named) {
    // A console with an error outranks a later healthy job, and one with no times would count for every later job.
    const auto earlier = std::make_shared<std::set<std::pair<dev_t, ino_t>>>();
    const bool wants_all = settings.text("job") == "all";
    PlaceFinder finder(false, [=](const std::string&, const std::string& disk_path, const struct stat& status) {
        if (wants_all || !is_console_of_earlier_launch(disk_path, status.st_mtime)) return true;
        earlier->emplace(status.st_dev, status.st_ino);
        return false;
    });
    finder.pass_over(named);
    search_job_places(finder, settings);
    finder.search(settings.texts("console-logs"), false);
    // The system log alone would give some other program's troubles as the job's.
    if (named.empty() && !finder.has_found_any()) throw WrongCall(finder.nothing_found());
    finder.search(settings.texts("system-logs"), true);
    InputSelection input = finder.finish(true);
    input.repeats_by_flag = true;
    input.remarks = [earlier, others = input.remarks] {
        std::vector<Text> remarks = others();
        if (!earlier->empty()) {
            remarks.push_back(say_counted(earlier->size(),
                                          "Passed over the output of {count} earlier launch; --job all reads it.",
                                          "Passed over the output of {count} earlier launches; --job all reads it."));
        }
        return remarks;
    };
    return input;
}

// The current folder's consoles are left out: they may be those of a job that runs beside this one.
InputSelection logs_of_launch(const Settings& settings, const std::string& own_folder, const timespec& started_at) {
    PlaceFinder finder(true, [=](const std::string& path, const std::string& disk_path, const struct stat& status) {
        if (kit::contains(disk_path, '/' + std::string(launch_folders_name) + '/') &&
            !kit::contains(path, launch_folders_name))
            return false;
        return path == own_folder || std::tie(status.st_mtim.tv_sec, status.st_mtim.tv_nsec) >=
                                         std::tie(started_at.tv_sec, started_at.tv_nsec);
    });
    search_job_places(finder, settings);
    // Only a job's own logs have the pids and times that tie a line of the system log to it.
    if (finder.has_found_any()) finder.search(settings.texts("system-logs"), true);
    return finder.finish(false);
}

}  // namespace npudiag::host
