#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <unordered_map>
#include <utility>

#include "logs/log_parser.hpp"
#include "npudiag/kit/event.hpp"
#include "npudiag/kit/parallel.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "phases.hpp"
#include "report/error_finding.hpp"
#include "report/records.hpp"

namespace npudiag::npuchk {
namespace {

// As Run::search, but a line is handed over in the pieces that lone CRs part. They share its number.
template <class OnLine>
bool each_line(const Run& run, const File& file, Matcher matcher, OnLine on_line) {
    return run.search(file, matcher, [&](const Line& whole) {
        for (std::size_t begin = 0;;) {
            const std::string_view text = whole.text.substr(begin, whole.text.find('\r', begin) - begin);
            const Next next = on_line(Line{text, whole.number, whole.offset + begin, begin == 0 ? whole.before : ""});
            begin += text.size() + 1;
            if (next == Next::stop || begin > whole.text.size()) return next;
        }
    });
}

bool is_log(const Run& run, const File& file) {
    if (parse_log_name(file.name())) return true;
    if (!file.is_log() || !(file.is_named() || may_start_log(file.head()))) return false;
    constexpr std::uint64_t most_lines = 200;
    bool found = false;
    each_line(run, file, {}, [&](const Line& line) {
        found = is_checker_trace(line.text);
        // An excerpt counts only if the user names it: in a folder it may be a saved report.
        if (!found && file.is_named()) {
            const auto error = parse_error_line(line.text);
            found = line.text.starts_with("##### BackTrace") || (error && (error->access || error->steps));
        }
        return !found && line.number < most_lines ? Next::match : Next::stop;
    });
    return found;
}

struct ReadLog {
    CoreLog log;
    std::optional<UnfinishedLog> unfinished;
    bool is_skimmed = false;
};

// A second pass for the few logs that need it costs less than keeping a copy of each line of all.
Evidence last_line_of(const Run& run, const File& file) {
    Evidence last{std::string(file.path())};
    each_line(run, file, {}, [&](const Line& line) {
        if (line.text.empty()) return Next::match;
        last.line = line.number;
        last.offset = line.offset;
        last.text.assign(line.text);
        return Next::match;
    });
    return last;
}

ReadLog read_log(const Run& run, const File& file, Matcher matcher) {
    LogParser parser;
    const bool read_to_end = each_line(run, file, matcher, [&](const Line& line) {
        parser.feed(line);
        return parser.wants_next_line() ? Next::line : Next::match;
    });
    ReadLog read{parser.finish(), std::nullopt};
    // The host has reported a file that it could not read.
    if (read_to_end && !read.log.complete) {
        read.unfinished = {last_line_of(run, file), read.log.coverage.instructions, read.log.last_intrinsic};
    }
    return read;
}

// Nothing where that is not enough.
std::optional<ReadLog> skim_log(const Run& run, const File& file, Matcher matcher) {
    LogParser parser(Reading::skim);
    std::uint64_t last_number = 0;
    bool has_lone_cr = false;
    const bool read_to_end = each_line(run, file, matcher, [&](const Line& line) {
        parser.feed(line);
        // A skim relies on the text above a line, and a piece after a lone CR comes with none.
        if (std::exchange(last_number, line.number) == line.number) has_lone_cr = true;
        return has_lone_cr || parser.is_lost() ? Next::stop : parser.wants_next_line() ? Next::line : Next::match;
    });
    ReadLog read{parser.finish(), std::nullopt, true};
    return read_to_end && !has_lone_cr && !parser.is_lost() && read.log.complete ? std::optional(std::move(read))
                                                                                 : std::nullopt;
}

LogFolders folders_of(const File& file) {
    const std::filesystem::path folder = std::filesystem::path(file.disk_path()).lexically_normal().parent_path();
    // Logs that were copied out of npuchk/ have no folder above them that is known to be the run's.
    const bool in_own_folder = kit::contains(folder.filename().native(), "npuchk");
    return {in_own_folder ? folder.parent_path() : folder, file.root()};
}

// Made only of what is logged, so that the groups are the same with and without the binaries.
std::string group_key(const LogName& name, const CoreLog& log, const LoggedError& error) {
    std::string key = fmt::format("{}\n{}\n{}", name.kernel, error.parsed.error_class, error.parsed.is_null_operand());
    for (const std::size_t index : error.stack) key.append("\n").append(log.frames[index].key);
    if (error.stack.empty()) key += fmt::format("\n\n{}\n{}", error.parsed.pipe, error.intrinsic);
    return key;
}

std::string key_in_folder(const File& file, const std::string& key) { return fmt::format("{}/{}", file.folder(), key); }

// As the report spells it, if the file is in the input.
std::string shown_path(const std::string& path, const File& log) {
    const std::string_view disk_path = log.disk_path();
    if (!disk_path.ends_with(log.path())) return path;
    const std::string_view base = disk_path.substr(0, disk_path.size() - log.path().size());
    return path.starts_with(base) ? path.substr(base.size()) : path;
}

class LogGatherer {
public:
    explicit LogGatherer(const Run& run)
        : run_(run), modules_(run.texts("bin-dir"), finder_), source_folders_(run.texts("source-dir")) {}

    // Only the first of equal errors is described.
    bool can_do_with_skim(const File& file, const CoreLog& log) const {
        const LogName name = parse_log_name(file.name()).value_or(LogName{});
        const bool has_coverage = log.coverage.has_vector_instruction || name.core.ends_with("cub");
        return std::ranges::all_of(log.errors, [&](const LoggedError& error) {
            return (error.is_described && has_coverage) ||
                   indexes_.contains(key_in_folder(file, group_key(name, log, error)));
        });
    }

    void add(const File& file, const ReadLog& read) {
        const CoreLog& log = read.log;
        if (read.unfinished) run_.store(UnfinishedLog::kind, read.unfinished->to_json());
        if (read.unfinished || !log.errors.empty()) kit::store_file_time(run_, file);
        const LogFolders folders = folders_of(file);
        const LogModules modules = find_modules(log, modules_, folders);
        std::vector<std::string> source_folders = source_folders_;
        source_folders.insert(source_folders.end(), {folders.run, folders.root});
        const LogName name = parse_log_name(file.name()).value_or(LogName{});
        for (const LoggedError& error : log.errors) {
            run_.stop_if_cancelled();
            const std::string key = group_key(name, log, error);
            const auto [entry, is_new] = indexes_.try_emplace(key_in_folder(file, key), groups_.size());
            if (is_new) {
                groups_.push_back({error, std::string(file.path()), name, log.coverage,
                                   resolve_stack(log, error, modules, finder_, source_folders)});
                remark_if_unverified(groups_.back(), modules);
                groups_.back().source = {
                    fmt::format("{}\n{}\n{}\n{}", key, file.name(), error.line.line, error.line.text),
                    file.modified_s()};
            }
            ErrorGroup& group = groups_[entry->second];
            group.count += error.count;
            if (!name.core.empty()) group.cores.push_back(name.core);
        }
        // Last, as damage in a module can show only when an address is looked up.
        store_module_problems(file, log, modules);
        modules_.release_files();
    }

    void finish() {
        const bool keep_noise = run_.flag("keep-noise");
        for (ErrorGroup& group : groups_) {
            std::sort(group.cores.begin(), group.cores.end(), core_comes_before);
            group.cores.erase(std::unique(group.cores.begin(), group.cores.end()), group.cores.end());
            run_.store(error_record, error_to_json(diagnose(group, keep_noise), group.source));
        }
        for (const std::string& folder : finder_.folders_cut_short()) {
            run_.remark(
                say("Only the first {count} entries of {folder} were searched for modules and sources; name a smaller "
                    "folder with --bin-dir or --source-dir.",
                    {{"count", kit::with_commas(kit::SourceFinder::most_entries)}, {"folder", folder}}));
        }
    }

private:
    void store_module_problems(const File& file, const CoreLog& log, const LogModules& modules) const {
        std::set<std::string_view> seen;
        for (const FrameLine& logged : log.frames) {
            const std::string& name = logged.frame.module;
            const Module& module = modules.at(name);
            if (name.empty() || module.state() == ModuleState::usable || !seen.insert(name).second) continue;
            ModuleProblem problem{name, module.state(), module.problem(), shown_path(module.path, file), logged.line};
            problem.first_frame.file = file.path();
            problem.first_frame.mark(name);
            run_.store(ModuleProblem::kind, problem.to_json());
        }
    }

    void remark_if_unverified(const ErrorGroup& group, const LogModules& modules) {
        const Frame* location = group.location();
        // A leak's stack is only that of the launch.
        if (group.error_class() == "ErrorLeak") return;
        if (location == nullptr || location->line == 0 || modules.at(location->module).verified) return;
        if (!unverified_.insert(location->module).second) return;
        run_.remark(
            say("The frames of {module} have no symbols, so a small change to it since the run cannot be ruled out; "
                "its source lines hold only for the build that ran.",
                {{"module", kit::base_name(location->module)}}));
    }

    const Run& run_;
    kit::SourceFinder finder_;
    Modules modules_;
    std::vector<std::string> source_folders_;
    std::vector<ErrorGroup> groups_;
    std::unordered_map<std::string, std::size_t> indexes_;
    std::set<std::string> unverified_;
};

}  // namespace

Scanned scan(const Run& run) {
    std::vector<File> logs = run.files();
    std::erase_if(logs, [&](const File& file) { return !is_log(run, file); });
    if (logs.empty()) return Scanned::nothing;
    const Matcher skim = run.matcher(LogParser::literals(Reading::skim), logs);
    // Expected on no file, as few logs need it.
    const Matcher whole = run.matcher(LogParser::literals(Reading::whole), std::vector<File>());
    LogGatherer gatherer(run);
    const auto read = [&](std::size_t at) {
        std::optional<ReadLog> skimmed = skim_log(run, logs[at], skim);
        return skimmed ? std::move(*skimmed) : read_log(run, logs[at], whole);
    };
    kit::map_in_order(logs.size(), run.jobs(), read, [&](std::size_t at, const ReadLog& found) {
        if (!found.is_skimmed || gatherer.can_do_with_skim(logs[at], found.log)) return gatherer.add(logs[at], found);
        gatherer.add(logs[at], read_log(run, logs[at], whole));
    });
    gatherer.finish();
    run.store("npudiag.next-step", Json::object({{"action", "fix-code"}}));
    return Scanned::something;
}

}  // namespace npudiag::npuchk
