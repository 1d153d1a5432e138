#include "input/indexer.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <memory>
#include <set>

#include "forms/restore.hpp"
#include "input/content.hpp"
#include "input/earlier_run.hpp"
#include "input/entry_layers.hpp"
#include "input/file_ids.hpp"
#include "input/folder_listing.hpp"
#include "input/no_logs.hpp"
#include "input/passed_over.hpp"
#include "input/path_names.hpp"
#include "input/same_content.hpp"
#include "input/saved_report.hpp"
#include "input/sniff.hpp"
#include "input/stream_copy.hpp"
#include "input/unpacker.hpp"
#include "npudiag/abi.h"
#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "store/format.hpp"
#include "system/errors.hpp"
#include "system/log.hpp"
#include "system/signals.hpp"

namespace npudiag::host {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t head_bytes = 64;
constexpr const char* unpacked_beside = phrase("Passed over as packed copies of files beside them: {names}.");
constexpr const char* read_anyway = phrase("Passed over as links to what is read anyway: {names}.");
constexpr const char* not_regular = phrase("Passed over as no regular files: {names}.");
constexpr const char* tools_metadata = phrase("Passed over as other tools' metadata: {names}.");
constexpr const char* own_output = phrase("Passed over as npudiag's own output: {names}.");

// A file or folder on its way into the index.
struct Visited {
    std::string disk_path;
    std::string path;  // empty for the top of a PATH
    std::uint64_t root = 0;
    std::uint64_t archive_depth = 0;
    bool is_named = false;
    std::shared_ptr<const EarlierRun> run;       // whose run.db lies in a folder above
    std::optional<std::int64_t> project_time_s;  // see kind_of_text

    Visited child(const std::string& name) const {
        return {(fs::path(disk_path) / name).native(),
                path.empty() ? name : path + '/' + name,
                root,
                archive_depth,
                false,
                run,
                project_time_s};
    }
};

// `gzip -k` and `gunzip -k` leave both.
bool lies_unpacked_beside(const InputFile& gzip) {
    const std::string plain(without_compression_suffix(gzip.disk_path));
    std::error_code absent;
    if (plain == gzip.disk_path || !fs::is_regular_file(plain, absent)) return false;
    const InputFile beside = plain_file(plain);
    return compare_content(gzip, beside, beside.size_bytes) == Likeness::same;
}

FileId id_of(const std::string& path) {
    struct stat status{};
    stat(path.c_str(), &status);
    return {status.st_dev, status.st_ino};
}

class Indexer {
public:
    Indexer(const std::vector<std::string>& paths, const InputLimits& limits, Scratch& scratch, Admit admit)
        : limits_(limits), scratch_(scratch), unpacker_(limits), admit_(std::move(admit)) {
        result_.index.files = FileTable(scratch.parent());
        for (const std::string& path : paths) given_.insert(id_of(path));
    }

    void add_path(const std::string& path) {
        path_ = path;
        const std::size_t first = result_.index.files.size();
        const bool is_repeat = seen_.contains(id_of(path));
        const fs::path given = path == "-" ? "stdin" : fs::absolute(path).lexically_normal();
        std::string name = (given.has_filename() ? given : given.parent_path()).filename();
        if (path != "-" && fs::is_directory(path)) {
            const std::string folder = fs::canonical(path);
            walk({folder, "", add_root(folder)});
        } else if (path != "-" && fs::is_regular_file(path)) {
            const fs::path folder = fs::canonical(fs::absolute(path).parent_path());
            add_file({folder / name, name, add_root(folder), 0, true}, false);
        } else {
            const std::string folder = scratch_.new_folder();
            if (!copy_stream(path, folder + '/' + name))
                result_.remarks.push_back(
                    say("{file} was read until Ctrl-C; more may have followed.", {{"file", name}}));
            add_file({folder + '/' + name, name, add_root(folder), 0, true}, false);
        }
        // Links come last, so that what they lead to keeps its own name.
        for (; !links_.empty(); links_.pop_front()) follow(links_.front());
        if (result_.index.files.size() == first && !is_repeat) result_.empty_paths.push_back(path);
        groups_.push_back({given, first, result_.index.files.size()});
    }

    IndexedInput finish() {
        make_paths_unique(groups_, result_.index.files);
        take_lone_texts_for_logs(result_.index.files);
        restore_logs(result_, limits_, scratch_, passed_over_);
        flag_no_logs(result_.index.files);
        for (std::string& remark : passed_over_.remarks()) result_.remarks.push_back(std::move(remark));
        return std::move(result_);
    }

private:
    std::uint64_t add_root(const std::string& folder) {
        roots_.push_back(folder);
        return roots_.size() - 1;
    }

    void walk(Visited folder) {
        const FileId id = id_of(folder.disk_path);
        if (id != FileId() && !seen_.insert(id)) {
            if (!folder.path.empty()) passed_over_.add(read_anyway, folder.path);
            return;
        }
        // This run's own folder is no news.
        if (scratch_.lies_in(folder.disk_path)) return;
        // Whoever names a folder within an earlier run's, such as its collected logs, wants it read.
        if (given_.contains(id)) folder.run = nullptr;
        if (is_run_folder(folder.disk_path)) {
            folder.run = std::make_shared<EarlierRun>(folder.disk_path, scratch_);
            passed_over_.add(phrase("Passed over as stored runs, each with the files that it wrote: {names}."),
                             folder.child(store_name).path);
        }
        const FolderListing listing(folder.disk_path);
        if (const std::error_code error = listing.error())
            result_.problems.push_back(
                {folder.path,
                 say("{path} cannot be listed: {cause}.",
                     {{"path", folder.path.empty() ? "." : folder.path}, {"cause", Text(error.message())}}),
                 phrase("Check that you may read it.")});
        const auto& entries = listing.entries();
        const auto marker = std::ranges::find_if(entries, marks_project, &FolderListing::Entry::name);
        if (struct stat status{};
            marker != entries.end() && stat(folder.child(marker->name()).disk_path.c_str(), &status) == 0)
            folder.project_time_s = status.st_mtime;
        for (const FolderListing::Entry entry : entries) add_entry(folder.child(entry.name()), entry.type());
    }

    void add_entry(const Visited& visited, fs::file_type type) {
        throw_if_interrupted();
        const std::string_view name = kit::base_name(visited.path);
        if (type == fs::file_type::symlink) {
            links_.push_back(visited);
        } else if (type == fs::file_type::regular) {
            if (!visited.run || !visited.run->wrote(visited.disk_path)) add_file(visited, false);
        } else if (type != fs::file_type::directory) {
            passed_over_.add(not_regular, visited.path);
        } else if (name == ".git" || name == "__MACOSX" || name == ".ipynb_checkpoints") {
            passed_over_.add(tools_metadata, visited.path);
        } else if (name.starts_with(".npudiag-")) {
            passed_over_.add(own_output, visited.path);
        } else if (holds_installed_packages(visited.disk_path)) {
            passed_over_.add(phrase("Passed over as installed packages: {names}."), visited.path);
        } else {
            walk(visited);
        }
    }

    void follow(const Visited& link) {
        std::error_code error;
        const fs::path target = fs::canonical(link.disk_path, error);
        if (error) {
            passed_over_.add(phrase("Passed over as links that lead nowhere: {names}."), link.path);
        } else if (fs::is_regular_file(target, error)) {
            add_file(link, true);
        } else if (!fs::is_directory(target, error)) {
            passed_over_.add(not_regular, link.path);
        } else if ((roots_[link.root] + '/').starts_with((target / "").native())) {
            passed_over_.add(phrase("Passed over as links to a folder above: {names}."), link.path);
        } else {
            walk(link);
        }
    }

    void add_file(const Visited& visited, bool is_link) {
        struct stat status{};
        stat(visited.disk_path.c_str(), &status);
        if (admit_ && visited.archive_depth == 0 && !admit_(path_, visited.disk_path, status)) return;
        InputFile file{visited.path, visited.disk_path, roots_[visited.root],
                       static_cast<std::uint64_t>(status.st_size)};
        file.modified_s = status.st_mtime;
        if (visited.is_named) file.flags |= NPUDIAG_FILE_NAMED;
        const auto outer = read_kind(file);
        if (!outer) return;
        FileKind kind = *outer;
        if (kind == FileKind::gzip) {
            file.flags |= NPUDIAG_FILE_COMPRESSED;
            kind = read_kind(file).value_or(FileKind::text);
        }
        const bool is_gzip = *outer == FileKind::gzip;
        // Text is inflated as it is read; the readers of other files seek.
        const bool may_be_packed = kind == FileKind::zip || (is_gzip && kind == FileKind::binary);
        const bool is_wanted = given_.contains({status.st_dev, status.st_ino}) || visited.is_named;
        const bool is_packed = kind == FileKind::packed || kind == FileKind::gzip ||
                               (may_be_packed && (is_wanted || has_archive_name(visited.path)));
        // A log reached twice would count twice. A library is looked up by each of its names.
        const bool is_new = seen_.insert({status.st_dev, status.st_ino});
        if (!is_new && is_wanted && !visited.is_named && !is_link) return;
        if (!is_new && (visited.is_named || (is_link && kind != FileKind::binary))) {
            return passed_over_.add(read_anyway, visited.path);
        }
        if (kind == FileKind::macos_metadata) return passed_over_.add(tools_metadata, visited.path);
        if (kind == FileKind::packed_otherwise)
            return passed_over_.add(
                phrase("Passed over as RAR, split zip, lz4 or the like, which you must unpack yourself: {names}."),
                visited.path);
        if (is_gzip && !is_wanted && lies_unpacked_beside(file)) return passed_over_.add(unpacked_beside, visited.path);
        if (is_packed) return unpack(visited);
        if (kind == FileKind::zip)
            passed_over_.add(
                phrase("Passed over as zip files under other names (give one as a PATH to read it): {names}."),
                visited.path);
        if (kind == FileKind::text && is_saved_report(file, limits_.unpacked_bytes)) {
            ++result_.saved_reports;
            return passed_over_.add(phrase("Passed over as npudiag's own saved reports: {names}."), visited.path);
        }
        if (kind == FileKind::text) file.flags |= NPUDIAG_FILE_TEXT;
        if (kind == FileKind::text && !is_wanted) file.text_kind = kind_of_text(file, visited.project_time_s);
        result_.index.files.push_back(file);
        show_progress(say("indexing: {files}", {{"files", kit::counted(result_.index.files.size(), "file")}}));
    }

    // Also fills in the head. Nothing for a file that cannot be read at all.
    std::optional<FileKind> read_kind(InputFile& file) {
        Content content(file, sniff_bytes * 64);
        std::array<char, sniff_bytes> block{};
        std::string_view start(block.data(), content.read(0, block.data(), block.size()));
        if (start.empty() && content.problem() && (file.flags & NPUDIAG_FILE_COMPRESSED) == 0) {
            result_.problems.push_back(*content.problem());
            return std::nullopt;
        }
        file.head = start.substr(0, head_bytes);
        // Rotation by copy and truncate leaves a log with NUL bytes up to where its writer was.
        if (start.size() == sniff_bytes && start.find_first_not_of('\0') == std::string_view::npos &&
            (file.flags & NPUDIAG_FILE_COMPRESSED) == 0) {
            start = {block.data(), content.read(file.size_bytes - sniff_bytes, block.data(), block.size())};
            return sniff(start) == FileKind::text && start.ends_with('\n') ? FileKind::text : FileKind::binary;
        }
        return sniff(start);
    }

    void unpack(const Visited& visited) {
        if (visited.archive_depth >= limits_.archive_depth) {
            return meet_limit({visited.path,
                               say("{path} was not unpacked: archives are opened only {depth} deep.",
                                   {{"path", visited.path}, {"depth", limits_.archive_depth}}),
                               phrase("Raise --max-archive-depth.")});
        }
        const std::string folder = scratch_.new_folder();
        const std::string single_name(without_compression_suffix(kit::base_name(visited.path)));
        Unpacked unpacked = unpacker_.unpack({visited.path, visited.disk_path, single_name, visited.is_named}, folder);
        for (InputProblem& problem : unpacked.problems) result_.problems.push_back(std::move(problem));
        if (unpacked.limit_met) meet_limit(*unpacked.limit_met);
        for (const std::string& name : unpacked.links)
            passed_over_.add(phrase("Passed over as links and devices in archives: {names}."), name);
        for (const std::string& name : unpacked.bulk_data)
            passed_over_.add(phrase("Passed over as model weights and media in archives: {names}."), name);
        if (unpacked.has_files_beside) passed_over_.add(unpacked_beside, visited.path);
        if (unpacked.is_archive) return walk_layers(visited, folder, unpacked);
        if (const std::string single = layer_folder(folder, 1) + '/' + single_name; fs::exists(single)) {
            add_file({single, std::string(without_compression_suffix(visited.path)), visited.root,
                      visited.archive_depth + 1, visited.is_named},
                     false);
        }
    }

    void walk_layers(const Visited& archive, const std::string& folder, const Unpacked& unpacked) {
        if (unpacked.layers > 1) {
            result_.remarks.push_back(
                say("{path} holds different entries of one name, such as {repeated_name}; the later ones were read "
                    "under {path}~2/ and so on.",
                    {{"path", archive.path}, {"repeated_name", unpacked.repeated_name}}));
        }
        for (std::size_t layer = 1; layer <= unpacked.layers; ++layer) {
            const std::string top = layer_folder(folder, layer);
            const std::string first_name = archive.is_named ? "" : archive.path;
            if (fs::exists(top))
                walk({top, layer > 1 ? fmt::format("{}~{}", archive.path, layer) : first_name, add_root(top),
                      archive.archive_depth + 1});
        }
    }

    // One warning for each limit: thousands of archives may follow the one that met it.
    void meet_limit(const InputProblem& problem) {
        if (limit_advice_given_.insert(problem.advice).second) {
            result_.problems.push_back(problem);
        } else {
            passed_over_.add(phrase("Passed over as further archives, in whole or in part, past a limit that a warning "
                                    "names: {names}."),
                             problem.path);
        }
    }

    InputLimits limits_;
    Scratch& scratch_;
    Unpacker unpacker_;
    Admit admit_;
    std::string path_;  // the PATH that is being walked
    IndexedInput result_;
    PassedOver passed_over_;
    std::set<std::string> limit_advice_given_;
    std::vector<PathGroup> groups_;
    std::deque<Visited> links_;
    std::vector<std::string> roots_;
    FileIds given_;
    FileIds seen_;
};

}  // namespace

std::error_code opening_error(const std::string& path) {
    return {path == "-" || access(path.c_str(), R_OK) == 0 ? 0 : errno, std::generic_category()};
}

void check_paths(const std::vector<std::string>& paths, bool may_be_missing) {
    if (std::ranges::count(paths, "-") > 1) throw WrongCall(phrase("standard input (-) can be read only once"));
    for (const std::string& path : paths) {
        if (const std::error_code error = opening_error(path); error && !may_be_missing)
            throw WrongCall(say("cannot open {path}: {cause}", {{"path", path}, {"cause", Text(error.message())}}));
    }
}

IndexedInput index_input(const std::vector<std::string>& paths, const InputLimits& limits, Scratch& scratch,
                         const Admit& admit) {
    Indexer indexer(paths, limits, scratch, admit);
    for (const std::string& path : paths) {
        if (!opening_error(path)) indexer.add_path(path);
    }
    return indexer.finish();
}

}  // namespace npudiag::host
