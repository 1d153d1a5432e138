#include "report/front_end.hpp"

#include <algorithm>
#include <tuple>

#include "disk/file_tree.hpp"
#include "npudiag/kit/source_finder.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"

namespace npudiag::bisector {
namespace {

// The folders that hold output_* folders.
std::vector<std::string> output_bases(const Options& options) {
    std::vector<std::string> bases = matching(options.run_path, "output/*/*/*/pass_output");
    bases.push_back(options.run_path + "/output");
    if (const std::string moved = path_from_environment(options, "TILE_FWK_OUTPUT_DIR"); !moved.empty()) {
        bases.push_back(moved);
    }
    if (const std::string work = path_from_environment(options, "ASCEND_WORK_PATH"); !work.empty()) {
        bases.push_back(work + "/pypto");
    }
    if (!options.cce_file.empty()) {
        const std::string beside_kernels = real_path(parent_of(parent_of(options.cce_file)));
        bases.insert(bases.end(), {beside_kernels, beside_kernels + "/output"});
    }
    return bases;
}

// By the date in the folder's name, which outlasts copying, and then by the file's time.
std::vector<std::string> newest_first(const std::vector<std::string>& paths) {
    std::vector<std::tuple<std::string, std::int64_t, std::string>> dated;
    for (const auto& [path, stamp] : list_files(paths)) {
        const std::string folder(kit::base_name(parent_of(path)));
        dated.emplace_back(folder.starts_with("output_2") ? folder : "", stamp.modified_ns, path);
    }
    std::sort(dated.rbegin(), dated.rend());
    std::vector<std::string> sorted;
    sorted.reserve(dated.size());
    for (const auto& [folder, time, path] : dated) sorted.push_back(path);
    return sorted;
}

}  // namespace

FrontEnd::FrontEnd(const Options& options, const std::string& work_folder) : run_path_(options.run_path) {
    if (!work_folder.empty()) programs_ = newest_first(matching(work_folder, "pypto/output_*/program.json"));
    // A search leaves one beside the kernel that it names.
    if (work_folder.empty()) programs_ = matching(parent_of(options.cce_file), "program.json");
    std::vector<std::string> others;
    for (const std::string& base : output_bases(options)) {
        for (const char* pattern : {"program.json", "output_*/program.json"}) {
            for (std::string& path : matching(base, pattern)) others.push_back(std::move(path));
        }
    }
    for (std::string& path : newest_first(others)) programs_.push_back(std::move(path));
}

const std::optional<Json>& FrontEnd::function_with(const std::string& func_hash) {
    const auto [entry, is_new] = functions_.try_emplace(func_hash);
    for (auto path = programs_.begin(); is_new && !entry->second && path != programs_.end();) {
        try {
            entry->second = find_function(read_whole(*path), func_hash);
            ++path;
        } catch (const std::runtime_error& error) {
            damage_.push_back({.rule = "damaged-input",
                               .message = say("{path} was not used for source lines: {cause}.",
                                              {{"path", *path}, {"cause", Text(error.what())}}),
                               .evidence = {{*path}},
                               .severity = Severity::warning,
                               .order = 1});
            path = programs_.erase(path);
        }
    }
    return entry->second;
}

std::string FrontEnd::excerpt() const {
    Json found;
    for (const auto& [hash, function] : functions_) {
        if (function) found.push(*function);
    }
    return Json::object({{"functions", found}}).dump() + '\n';
}

KernelPlace FrontEnd::mapped(KernelPlace place, const Kernel& kernel, std::size_t statement) {
    if (place.operation.empty()) return place;
    if (kernel.func_hash.empty()) {
        place.origin.gap = phrase("the kernel has no funcHash comment");
    } else if (const std::optional<Json>& function = function_with(kernel.func_hash)) {
        place.origin = origin_of(kernel, statement, *function);
    } else {
        place.origin.gap =
            say("no program.json under {run_path}/output has the kernel's funcHash", {{"run_path", run_path_}});
    }
    if (place.origin.file.empty()) return place;
    // A file of the same name elsewhere may be another; only the recorded path is quoted.
    const std::string& file = place.origin.file;
    place.source = Frame{.file = file.starts_with('/') ? file : run_path_ + '/' + file,
                         .line = static_cast<std::uint32_t>(place.origin.line)};
    kit::SourceFinder().add_snippet(*place.source, {});
    return place;
}

}  // namespace npudiag::bisector
