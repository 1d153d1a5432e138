#include "config/settings.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "config/config_file.hpp"
#include "config/host_options.hpp"
#include "config/option_value.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "system/errors.hpp"
#include "system/installation.hpp"

namespace npudiag::host {
namespace {

template <class Step>
auto at_origin(const std::string& origin, Step step) {
    try {
        return step();
    } catch (const WrongCall& error) {
        throw WrongCall(say("{name}: {text}", {{"name", origin}, {"text", Text(error.what())}}));
    }
}

// Within a layer a repeatable option gathers its values; `seen` holds those that this layer has set.
void assign_values(const OptionDeclaration& option, const Assignment& assignment, std::set<std::string>& seen,
                   OptionValues& into) {
    const bool repeats = option.is(NPUDIAG_OPTION_REPEATABLE);
    if (assignment.is_map || (!repeats && assignment.values.size() > 1)) {
        throw WrongCall(
            say(repeats ? "'{name}' takes a value or a list" : "'{name}' takes one value", {{"name", option.name}}));
    }
    std::vector<std::string>& values = into[option.name];
    if (seen.insert(assignment.analyzer + '.' + option.name).second || !repeats) values.clear();
    for (const std::string& value : assignment.values)
        values.push_back(checked_value(option, value, assignment.base_folder));
    if (values.empty()) into.erase(option.name);
}

const OptionDeclaration& host_option(std::string_view name, bool from_yaml) {
    const auto counts = [&](const HostOption& option) { return !from_yaml || option.in_yaml; };
    for (const HostOption& option : host_options()) {
        if (counts(option) && option.declaration.name == name) return option.declaration;
    }
    std::vector<std::string> keys{"analyzers"};
    for (const HostOption& option : host_options()) {
        if (counts(option)) keys.push_back(option.declaration.name);
    }
    throw WrongCall(unknown_name(phrase("key"), name, keys));
}

// The one option that is needed before the files are read.
std::uint64_t most_config_bytes(const Layer& flags) {
    const OptionDeclaration& option = host_option("max-config-size", false);
    std::string value = option.default_value;
    for (const Assignment& flag : flags) {
        if (flag.analyzer.empty() && flag.option == option.name) value = flag.values.at(0);
    }
    return at_origin("--" + option.name, [&] { return std::stoull(checked_value(option, value, "")); });
}

std::vector<Layer> config_layers(const Layer& flags) {
    const std::uint64_t most_bytes = most_config_bytes(flags);
    std::vector<Layer> layers;
    std::error_code ignored;
    const auto read_if_there = [&](const std::string& path) {
        return std::filesystem::exists(path, ignored) ? read_config_file(path, most_bytes) : Layer();
    };
    // Settings are made twice: first for the language alone.
    static const Layer bundled = read_if_there(bundled_data_folder() + "/default.yaml");
    layers.push_back(bundled);
    layers.push_back(read_if_there(user_config_file().value_or("")));
    for (const Assignment& flag : flags) {
        if (flag.analyzer.empty() && flag.option == "config")
            layers.push_back(read_config_file(flag.values.at(0), most_bytes));
    }
    return layers;
}

}  // namespace

Settings::Settings(const Layer& flags) : Settings(flags, config_layers(flags)) {}

Settings::Settings(Layer flags, std::vector<Layer> files) : layers_(std::move(files)) {
    layers_.push_back(std::move(flags));
    for (const Layer& layer : layers_) {
        // Folders of plugins add up, and the later layer's win.
        const std::vector<std::string> earlier_folders = texts("plugin-dir");
        given_.erase("plugin-dir");
        std::set<std::string> seen;
        for (const Assignment& assignment : layer) {
            if (!assignment.analyzer.empty()) continue;
            at_origin(assignment.origin, [&] {
                assign_values(host_option(assignment.option, &layer != &layers_.back()), assignment, seen, given_);
            });
            origins_[assignment.option] = assignment.origin;
        }
        for (const std::string& folder : texts("plugin-dir")) {
            std::error_code ignored;
            if (!std::filesystem::is_directory(folder, ignored))
                throw WrongCall(
                    say("{origin}: {folder} is no folder", {{"origin", origins_["plugin-dir"]}, {"folder", folder}}));
        }
        for (const std::string& folder : earlier_folders) given_["plugin-dir"].push_back(folder);
    }
    check_ranges();
}

void Settings::check_ranges() const {
    const std::map<std::string, double> least{{"jobs", 1},
                                              {"timeout", 0},
                                              {"max-findings", 1},
                                              {"max-line-length", 1024},
                                              {"max-unpacked-files", 0},
                                              {"max-archive-depth", 0},
                                              {"max-json-depth", 1},
                                              {"max-report-time", 1},
                                              {"max-failed-jobs", 1},
                                              {"probe-time", 1}};
    for (const auto& [name, bound] : least) {
        if (given(name) && std::stod(text(name)) < bound) {
            throw WrongCall(
                say("{origin}: '{value}' is less than {bound}",
                    {{"origin", origins_.at(name)}, {"value", text(name)}, {"bound", static_cast<int>(bound)}}));
        }
    }
    // Values are copied and freed by recursion, which must fit a thread's stack.
    constexpr std::uint64_t deepest_json = 5000;
    if (number("max-json-depth") > deepest_json) {
        throw WrongCall(say(
            "{origin}: '{value}' is more than {bound}",
            {{"origin", origins_.at("max-json-depth")}, {"value", text("max-json-depth")}, {"bound", deepest_json}}));
    }
    if (const std::string job = text("job");
        job != "latest" && job != "all" && kit::parse_unsigned(job).value_or(0) == 0)
        throw WrongCall(say("--job: '{job}' is not latest, all, or a job's number from 1", {{"job", job}}));
    const std::string node = text("node");
    if (given("node") && (node.empty() || node == "." || node == ".." || kit::contains(node, "/"))) {
        throw WrongCall(say("--node: '{node}' must do as a folder's name, with no '/'", {{"node", node}}));
    }
}

std::vector<std::string> Settings::texts(const std::string& name) const {
    if (const auto found = given_.find(name); found != given_.end()) return found->second;
    const OptionDeclaration& option = host_option(name, false);
    if (option.default_value.empty()) return {};
    return {checked_value(option, option.default_value, "")};
}

std::string Settings::text(const std::string& name) const {
    const std::vector<std::string> values = texts(name);
    return values.empty() ? "" : values.back();
}

std::uint64_t Settings::number(const std::string& name) const { return kit::parse_unsigned(text(name)).value_or(0); }

std::uint64_t Settings::timeout_ms() const {
    constexpr double ten_years_s = 3e8;
    return static_cast<std::uint64_t>(std::ceil(std::min(std::stod(text("timeout")), ten_years_s) * 1000));
}

std::uint32_t Settings::jobs() const {
    if (given("jobs")) return static_cast<std::uint32_t>(std::min<std::uint64_t>(number("jobs"), 1024));
    // NPU hosts have hundreds of CPUs, which the disk cannot feed and the user's job may need.
    cpu_set_t cpus;
    if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return 8;
    return static_cast<std::uint32_t>(std::clamp(CPU_COUNT(&cpus), 1, 8));
}

std::vector<Plugin> Settings::listed_plugins(const Catalogue& catalogue) const {
    if (!given("plugins")) return catalogue.plugins;
    std::set<std::string> names;
    for (const std::string& list : texts("plugins")) {
        for (const std::string_view name : kit::split(list, ',')) names.emplace(kit::trim(name));
    }
    if (names.size() > 1) names.erase("");
    std::vector<Plugin> plugins;
    plugins.reserve(names.size());
    for (const std::string& name : names)
        plugins.push_back(at_origin(origins_.at("plugins"), [&] { return catalogue.require(name); }));
    return plugins;
}

std::map<std::string, OptionValues> Settings::analyzer_options(const Catalogue& catalogue) const {
    std::map<std::string, OptionValues> by_analyzer;
    for (const Layer& layer : layers_) {
        std::set<std::string> seen;
        for (const Assignment& assignment : layer) {
            if (assignment.analyzer.empty()) continue;
            at_origin(assignment.origin, [&] {
                const auto& options = catalogue.require(assignment.analyzer).declaration.options;
                if (assignment.option.empty()) return;
                const auto option = std::ranges::find(options, assignment.option, &OptionDeclaration::name);
                if (option == options.end()) {
                    throw WrongCall(unknown_name(say("{analyzer} option", {{"analyzer", assignment.analyzer}}),
                                                 assignment.option, option_names(options)));
                }
                assign_values(*option, assignment, seen, by_analyzer[assignment.analyzer]);
            });
        }
    }
    return by_analyzer;
}

}  // namespace npudiag::host
