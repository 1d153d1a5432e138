#include "plugin/catalogue.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <set>

#include "config/option_value.hpp"
#include "language/language.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "system/errors.hpp"
#include "system/installation.hpp"
#include "system/signals.hpp"
#include "worker/supervisor.hpp"

namespace npudiag::host {
namespace {

constexpr std::uint64_t load_timeout_ms = 5000;
constexpr std::uint64_t load_memory_bytes = 1ULL << 30U;
// Many, so that several that hang still cost only seconds.
constexpr std::size_t most_loading_at_once = 16;

std::vector<std::string> libraries_in(const std::string& folder) {
    std::vector<std::string> paths;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
        if (entry.path().extension() == ".so") paths.push_back(entry.path());
    }
    std::ranges::sort(paths);
    return paths;
}

Task describing_task(const std::string& path, std::vector<Declaration>& heard) {
    Task task{.job = {.plugin_path = path}, .timeout_ms = load_timeout_ms, .memory_bytes = load_memory_bytes};
    task.on_message = [&heard](const Message& message) {
        if (const auto* declared = std::get_if<Declaration>(&message)) heard.push_back(*declared);
    };
    return task;
}

using Declarations = std::map<std::string, Declaration>;  // by path

// One worker for each folder costs less than one for each plugin. If anything goes wrong in it, none of its word
// counts.
Declarations describe_by_folder(const std::vector<std::string>& paths) {
    constexpr std::uint64_t patience_ms = 1000;
    std::map<std::filesystem::path, std::vector<std::string>> folders;
    for (const std::string& path : paths) folders[std::filesystem::path(path).parent_path()].push_back(path);
    std::erase_if(folders, [](const auto& folder) { return folder.second.size() == 1; });
    std::vector<std::vector<Declaration>> heard(folders.size());
    std::vector<Task> tasks;
    for (const auto& [folder, plugins] : folders) {
        Task& task = tasks.emplace_back(describing_task(plugins.front(), heard[tasks.size()]));
        task.job.further_plugins.assign(plugins.begin() + 1, plugins.end());
        task.timeout_ms = patience_ms;
    }
    const std::vector<Outcome> outcomes = supervise(tasks, most_loading_at_once);
    Declarations declarations;
    for (std::size_t at = 0; const auto& [folder, plugins] : folders) {
        // Two plugins that export one symbol may share a declaration, too.
        std::set<std::string> names;
        for (const Declaration& declared : heard[at]) names.insert(declared.name);
        if (outcomes[at].status == Status::ok && names.size() == plugins.size() && heard[at].size() == plugins.size()) {
            for (std::size_t one = 0; one < plugins.size(); ++one)
                declarations[plugins[one]] = std::move(heard[at][one]);
        }
        ++at;
    }
    return declarations;
}

Text why_refused(const Outcome& outcome) {
    if (outcome.status == Status::timeout)
        return say("hung while loading, for {seconds} s", {{"seconds", load_timeout_ms / 1000}});
    return outcome.status == Status::crashed ? say("{reason} while loading", {{"reason", Text(outcome.reason)}})
                                             : Text(outcome.reason);
}

bool waits_for(const Plugin& plugin, const Plugin& other) {
    return std::ranges::count(plugin.declaration.after, other.declaration.name) > 0;
}

// Each of the plugins waits for another of them.
std::string describe_cycle(const std::vector<Plugin>& plugins) {
    std::vector<std::string> chain;
    const Plugin* at = &plugins.front();
    while (std::ranges::count(chain, at->declaration.name) == 0) {
        chain.push_back(at->declaration.name);
        at = &*std::ranges::find_if(plugins, [&](const Plugin& other) { return waits_for(*at, other); });
    }
    chain.erase(chain.begin(), std::ranges::find(chain, at->declaration.name));
    chain.push_back(at->declaration.name);
    return say_joined(chain, phrase(" after "));
}

}  // namespace

const Plugin* Catalogue::find(const std::string& name) const {
    const auto found =
        std::ranges::find_if(plugins, [&](const Plugin& plugin) { return plugin.declaration.name == name; });
    return found != plugins.end() ? &*found : nullptr;
}

const Plugin& Catalogue::require(const std::string& name) const {
    if (const Plugin* plugin = find(name)) return *plugin;
    for (const RefusedPlugin& file : refused) {
        const std::string stem = std::filesystem::path(file.path).stem();
        if (stem == name || stem == "lib" + name) {
            throw WrongCall(say("the analyzer '{name}' cannot be used: {path} {reason}",
                                {{"name", name}, {"path", file.path}, {"reason", Text(file.reason)}}));
        }
    }
    std::vector<std::string> names;
    names.reserve(plugins.size());
    for (const Plugin& plugin : plugins) names.push_back(plugin.declaration.name);
    throw WrongCall(unknown_name(phrase("analyzer"), name, names));
}

std::vector<Plugin> Catalogue::with_needed(std::vector<Plugin> chosen) const {
    for (std::size_t at = 0; at < chosen.size(); ++at) {
        for (const std::string& name : std::vector(chosen[at].declaration.needs)) {
            const auto is_it = [&](const Plugin& plugin) { return plugin.declaration.name == name; };
            if (const Plugin* needed = find(name); needed != nullptr && std::ranges::none_of(chosen, is_it))
                chosen.push_back(*needed);
        }
    }
    return chosen;
}

std::vector<std::string> plugin_folders(const std::vector<std::string>& asked_for) {
    std::vector<std::string> folders = asked_for;
    const char* variable = std::getenv("NPUDIAG_PLUGIN_PATH");
    for (const std::string_view folder : kit::split(variable != nullptr ? variable : "", ':')) {
        // An empty entry does not mean the current folder, as it does in PATH.
        if (!folder.empty()) folders.push_back(std::filesystem::absolute(folder));
    }
    if (const auto users = user_data_folder()) folders.push_back(*users + "/plugins");
    folders.push_back(bundled_plugin_folder());
    return folders;
}

Catalogue discover_plugins(const std::vector<std::string>& folders) {
    std::vector<std::string> paths;
    std::set<std::string> seen;
    for (const std::string& folder : folders) {
        for (const std::string& path : libraries_in(folder)) {
            std::error_code dangling;
            const std::string real = std::filesystem::canonical(path, dangling);
            if (dangling || seen.insert(real).second) paths.push_back(path);
        }
    }
    return describe_plugins(paths);
}

Catalogue describe_plugins(const std::vector<std::string>& paths) {
    Declarations declarations = describe_by_folder(paths);
    std::vector<std::vector<Declaration>> heard(paths.size());
    std::vector<Task> tasks;
    for (const std::string& path : paths) {
        add_plugin_to_translate(path);
        if (!declarations.contains(path)) tasks.push_back(describing_task(path, heard[tasks.size()]));
    }
    const std::vector<Outcome> outcomes = supervise(tasks, most_loading_at_once);
    throw_if_interrupted();

    Catalogue catalogue;
    for (std::size_t at = 0; at < tasks.size(); ++at) {
        if (outcomes[at].status == Status::ok && !heard[at].empty()) {
            declarations[tasks[at].job.plugin_path] = std::move(heard[at].back());
        } else {
            catalogue.refused.push_back({tasks[at].job.plugin_path, why_refused(outcomes[at])});
        }
    }
    for (const std::string& path : paths) {
        auto declared = declarations.extract(path);
        if (declared.empty()) continue;
        const bool is_taken = catalogue.find(declared.mapped().name) != nullptr;
        (is_taken ? catalogue.shadowed : catalogue.plugins).push_back({path, std::move(declared.mapped())});
    }
    std::ranges::sort(catalogue.plugins, {}, [](const Plugin& plugin) { return plugin.declaration.name; });
    return catalogue;
}

std::vector<Plugin> in_conclude_order(std::vector<Plugin> plugins) {
    std::ranges::sort(plugins, {}, [](const Plugin& plugin) { return plugin.declaration.name; });
    std::vector<Plugin> ordered;
    while (!plugins.empty()) {
        const auto ready = std::ranges::find_if(plugins, [&](const Plugin& plugin) {
            return std::ranges::none_of(plugins, [&](const Plugin& other) { return waits_for(plugin, other); });
        });
        if (ready == plugins.end()) {
            throw WrongCall(say("analyzers wait for each other in a cycle: {cycle}. Leave one out with --plugins",
                                {{"cycle", describe_cycle(plugins)}}));
        }
        ordered.push_back(std::move(*ready));
        plugins.erase(ready);
    }
    return ordered;
}

}  // namespace npudiag::host
