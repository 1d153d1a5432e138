#include "workspace.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "npudiag/kit/files.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/kit/text.hpp"

namespace npudiag::bisector {
namespace {

// With communication groups, each device has its folders under its number.
std::vector<std::string> fixed_folders(const std::string& base, const std::string& name = "kernel_aic*") {
    std::vector<std::string> folders = matching(base, name);
    for (const std::string& device : matching(base, "[0-9]*")) {
        if (!kit::parse_unsigned(kit::base_name(device))) continue;
        for (std::string& folder : matching(device, name)) folders.push_back(std::move(folder));
    }
    std::erase_if(folders, [](const std::string& path) {
        return !path.ends_with("/kernel_aicore") && !path.ends_with("/kernel_aicpu");
    });
    return folders;
}

PyptoConfig load_config(const Options& options, Installation& installation) {
    std::string path = path_from_environment(options, "TILEFWK_CONFIG_PATH");
    if (path.empty()) path = installation.config_path();
    try {
        return PyptoConfig(read_whole(path));
    } catch (const kit::JsonError& error) {
        throw GiveUp(fmt::format("PyPTO's configuration {} is damaged: {}", path, error.what()), "Mend that file.");
    }
}

bool holds_path(const std::vector<std::string>& paths, const std::string& path) {
    return std::find(paths.begin(), paths.end(), path) != paths.end();
}

}  // namespace

Workspace::Workspace(const Session& session, Installation& installation)
    : session_(session), installation_(installation), config_(load_config(session.options, installation)) {
    const std::string& run_path = session.options.run_path;
    make_folders(private_base());
    if (!session.options.device_log_path.empty()) make_folders(session.options.device_log_path);
    write_config();
    collect_seeds();
    // Whether PyPTO heeds the work folder shows only after a run, and by then it may have written here.
    guarded_ = fixed_folders(run_path);
    for (const char* name : {"/kernel_aicore", "/kernel_aicpu"}) {
        if (!holds_path(guarded_, run_path + name)) guarded_.push_back(run_path + name);
    }
    for (const std::string& folder : guarded_) session.journal.save(folder);
    before_ = list_files(guarded_);
    reset_kernels(private_base());
}

Environment Workspace::environment() const {
    const std::string& logs = session_.options.device_log_path;
    return {{"TILEFWK_CONFIG_PATH", session_.work_folder + "/tile_fwk_config.json"},
            {"ASCEND_WORK_PATH", session_.work_folder},
            {"ASCEND_PROCESS_LOG_PATH", logs.empty() ? private_log_folder() : logs},
            {"ASCEND_GLOBAL_LOG_LEVEL", "0"},
            {"ASCEND_HOST_LOG_FILE_NUM", "1000"}};
}

void Workspace::write_config() {
    const std::string text = config_.for_search(serial_);
    kit::write_file(environment().at("TILEFWK_CONFIG_PATH"), text);
    if (edits_installed_config_) session_.journal.edit(installation_.config_path(), text);
}

void Workspace::collect_seeds() {
    const Options& options = session_.options;
    if (!options.cce_file.empty()) {
        const std::string folder = parent_of(options.cce_file);
        if (folder.ends_with("/kernel_aicore")) return seed_from(folder);
        seeds_["kernel_aicore/" + std::string(kit::base_name(options.cce_file))] = read_whole(options.cce_file);
    } else if (config_.keeps_kernels()) {
        const std::string work = path_from_environment(options, "ASCEND_WORK_PATH");
        for (const std::string& folder : fixed_folders(work.empty() ? options.run_path : work + "/pypto")) {
            if (folder.ends_with("/kernel_aicore")) seed_from(folder);
        }
    }
}

void Workspace::seed_from(const std::string& kernel_folder) {
    const std::string parent = parent_of(kernel_folder);
    const bool of_device =
        kit::parse_unsigned(kit::base_name(parent)) && real_path(parent) != session_.options.run_path;
    const std::string base = of_device ? parent_of(parent) : parent;
    for (const char* pattern : {"kernel_aicore/*.cpp", "kernel_aicpu/*.cpp", "kernel_aicpu/*.h"}) {
        for (const std::string& path : matching(parent, pattern))
            seeds_[path.substr(base.size() + 1)] = read_whole(path);
    }
    std::erase_if(seeds_, [](const auto& seed) { return seed.first.ends_with("/aicore.cpp"); });
    seed_base_ = real_path(base);
}

void Workspace::reset_kernels(const std::string& base) {
    // A folder may be a link, which the journal knows by its target.
    for (const std::string& folder : fixed_folders(base)) {
        for (const std::string& entry : matching(folder, "*")) remove_tree(entry);
    }
    for (const auto& [path, text] : seeds_) kit::write_file(base + '/' + path, text);
    before_.merge(list_files(fixed_folders(base)));
}

bool Workspace::adapt(bool fault_seen) {
    if (!base_.empty()) return false;
    const auto written = [&](const std::string& base) {
        return !new_or_changed(before_, list_files(fixed_folders(base, "kernel_aicore"))).empty();
    };
    if (written(session_.options.run_path) && !written(private_base())) return settle_in_run_folder();
    if (!written(private_base())) return fault_seen && use_installed_config();
    base_ = private_base();
    if (!edits_installed_config_ && !written(session_.options.run_path)) session_.journal.forget_to(0);
    return false;
}

bool Workspace::settle_in_run_folder() {
    base_ = session_.options.run_path;
    session_.notice("this PyPTO ignores ASCEND_WORK_PATH: the kernels are edited in the run folder, and put back");
    for (const std::string& folder : fixed_folders(base_)) {
        if (!holds_path(guarded_, folder)) session_.journal.note_created(folder);
    }
    const auto is_old_kernel = [&](const auto& file) { return !file.first.starts_with(session_.work_folder + '/'); };
    const bool ran_right_kernels =
        seeds_.empty() ? std::none_of(before_.begin(), before_.end(), is_old_kernel) : seed_base_ == base_;
    if (!ran_right_kernels) reset_kernels(base_);
    return !ran_right_kernels;
}

bool Workspace::use_installed_config() {
    if (std::exchange(edits_installed_config_, true)) return false;
    session_.notice(
        "the test kept no kernel by TILEFWK_CONFIG_PATH: the installed configuration is edited, and put back");
    write_config();
    return true;
}

bool Workspace::compile_serially() {
    if (std::exchange(serial_, true)) return false;
    session_.notice("the kept kernels do not link: generating them again with global.codegen.parallel_compile 1");
    write_config();
    seeds_.clear();
    reset_kernels(base_.empty() ? private_base() : base_);
    return true;
}

std::vector<std::string> Workspace::kernel_folders() const {
    return base_.empty() ? std::vector<std::string>{} : fixed_folders(base_, "kernel_aicore");
}

void Workspace::keep_outputs() { kept_outputs_ = matching(private_base(), "output_*"); }

void Workspace::drop_later_outputs() const {
    for (const std::string& folder : matching(private_base(), "output_*")) {
        if (!holds_path(kept_outputs_, folder)) remove_tree(folder);
    }
}

}  // namespace npudiag::bisector
