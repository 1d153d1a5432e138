#include "journal.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <exception>
#include <system_error>

#include "file_tree.hpp"

namespace npudiag::bisector {
namespace {

constexpr useconds_t lock_poll_us = 50000;

// -1 if another run holds the lock, or has just removed its file.
int try_lock(const std::string& folder) {
    if (mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) {
        throw std::system_error(errno, std::generic_category(), "cannot make " + folder);
    }
    const std::string path = folder + "/lock";
    const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor < 0 && errno == ENOENT) return -1;
    if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "cannot open " + path);
    const int error = flock(descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    struct stat held{};
    struct stat named{};
    if (error == 0 && fstat(descriptor, &held) == 0 && stat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino) {
        return descriptor;
    }
    close(descriptor);
    if (error == 0 || error == EWOULDBLOCK) return -1;
    throw std::system_error(error, std::generic_category(), "cannot lock " + path);
}

}  // namespace

std::string journal_folder(const std::string& run_path) { return run_path + "/.npudiag-bisect"; }

Journal::Journal(const std::string& run_path, const std::function<void()>& while_locked_out)
    : run_path_(real_path(run_path)), folder_(journal_folder(run_path_)), lock_(try_lock(folder_)) {
    while (lock_ < 0) {
        while_locked_out();
        usleep(lock_poll_us);
        lock_ = try_lock(folder_);
    }
}

Journal::~Journal() {
    const bool done = !path_exists(index_path());
    if (done) {
        rmdir((folder_ + "/saved").c_str());
        unlink((folder_ + "/lock").c_str());
    }
    // NFS keeps a removed file in its folder while it is open.
    close(lock_);
    if (done) rmdir(folder_.c_str());
}

void Journal::recover(const BeforeChange& before_change) {
    struct stat status{};
    if (lstat(index_path().c_str(), &status) == 0) {
        // A journal can name any file to be overwritten.
        if (status.st_uid != geteuid()) throw JournalError("it is another user's, who must run --restore");
        entries_ = parse_journal(read_whole(index_path()));
    }
    undo_to(0, before_change);
}

void Journal::save(const std::string& path) {
    const std::string real = real_path(path);
    make_folders(folder_ + "/saved");
    mirror(real, saved_path(entries_.size()));
    add(real, path_exists(real));
}

void Journal::note_created(const std::string& path) { add(real_path(path), false); }

void Journal::edit(const std::string& path, std::string_view content) {
    save(path);
    replace_file(real_path(path), content);
}

void Journal::add(const std::string& path, bool existed) {
    entries_.push_back({path.starts_with(run_path_ + '/') ? path.substr(run_path_.size() + 1) : path, existed});
    write_index();
}

void Journal::undo(std::size_t index, const BeforeChange& before_change) const {
    const JournalEntry& entry = entries_[index];
    const std::string path = entry.path.starts_with('/') ? entry.path : run_path_ + '/' + entry.path;
    if (entry.existed && !path_exists(saved_path(index))) {
        throw JournalError("the original of " + path + " is missing from " + saved_path(index));
    }
    if (!entry.existed) remove_tree(saved_path(index));
    bool changed = false;
    mirror(saved_path(index), path, [&](const std::string& changing) {
        if (before_change) before_change(changing);
        changed = true;
    });
    // With its old time back, a header would not make the next build drop what was compiled from our edit.
    if (changed && path.ends_with(".h")) utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
}

void Journal::undo_to(std::size_t size, const BeforeChange& before_change) {
    std::exception_ptr failure;
    for (std::size_t index = entries_.size(); index-- > size;) {
        try {
            undo(index, before_change);
            if (!failure) forget_to(index);
        } catch (const std::exception&) {
            failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
    forget_to(size);
}

void Journal::forget_to(std::size_t size) {
    const std::size_t old_size = entries_.size();
    entries_.resize(size);
    write_index();
    if (size == 0) remove_tree(folder_ + "/saved");
    for (std::size_t index = size; index < old_size; ++index) remove_tree(saved_path(index));
}

void Journal::write_index() const {
    if (!entries_.empty()) return replace_file(index_path(), format_journal(entries_));
    for (const std::string& path : matching(folder_, "journal*")) remove_tree(path);
}

}  // namespace npudiag::bisector
