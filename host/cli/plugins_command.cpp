#include <fmt/core.h>

#include "cli/commands.hpp"
#include "config/option_value.hpp"
#include "npudiag/json.hpp"
#include "npudiag/kit/text.hpp"
#include "report/output.hpp"
#include "system/errors.hpp"
#include "system/terminal.hpp"

namespace npudiag::host {
namespace {

constexpr const char* plugins_help = R"(Usage: npudiag plugins [options]

Lists the analyzers, and each plugin that was refused with the reason (-f text or json).
)";

std::string plugins_text(const Catalogue& catalogue, const std::vector<std::string>& folders) {
    std::string text;
    const auto line = [&](const std::string& content) { text += printable(content) + '\n'; };
    for (const auto& [path, analyzer] : catalogue.plugins) {
        line(fmt::format("{} {} (ABI {}.{})", analyzer.name, analyzer.version, analyzer.abi_major, analyzer.abi_minor));
        line("  " + analyzer.summary);
        line("  file:    " + path);
        if (!analyzer.options.empty()) line("  options: " + kit::join(option_names(analyzer.options, "--"), " "));
        line("");
    }
    for (const auto& [path, analyzer] : catalogue.shadowed) {
        line(fmt::format("shadowed: {}: {} has the name '{}' too, and wins", path,
                         catalogue.require(analyzer.name).path, analyzer.name));
    }
    for (const RefusedPlugin& file : catalogue.refused) line(fmt::format("refused: {}: it {}", file.path, file.reason));
    line("Plugins are looked for in these folders; on a name clash the first wins:");
    for (const std::string& folder : folders) line("  " + folder);
    return text;
}

Json plugin_json(const Plugin& plugin) {
    const Declaration& analyzer = plugin.declaration;
    Json rules = Json::array();
    for (const RuleDeclaration& rule : analyzer.rules) rules.push(rule.id);
    return Json::object({{"name", analyzer.name},
                         {"version", analyzer.version},
                         {"abi", fmt::format("{}.{}", analyzer.abi_major, analyzer.abi_minor)},
                         {"file", plugin.path},
                         {"summary", analyzer.summary},
                         {"options", option_names(analyzer.options)},
                         {"rules", rules}});
}

std::string plugins_json(const Catalogue& catalogue, const std::vector<std::string>& folders) {
    Json plugins = Json::array();
    Json shadowed = Json::array();
    Json refused = Json::array();
    for (const Plugin& plugin : catalogue.plugins) plugins.push(plugin_json(plugin));
    for (const Plugin& plugin : catalogue.shadowed) shadowed.push(plugin_json(plugin));
    for (const RefusedPlugin& file : catalogue.refused)
        refused.push(Json::object({{"file", file.path}, {"reason", file.reason}}));
    return Json::object({{"analyzers", plugins}, {"shadowed", shadowed}, {"refused", refused}, {"folders", folders}})
               .dump() +
           '\n';
}

}  // namespace

int plugins_command(const Arguments& arguments) {
    const CommandLine line = parse_command_line(arguments, on_plugins);
    if (line.wants_help) {
        print(plugins_help + flags_help(on_plugins));
        return exit_clean;
    }
    if (!line.operands.empty()) throw WrongCall(unknown_name("plugins command", line.operands.front(), {}));
    const Settings settings = settings_from(line);
    const auto list = settings.text("format") == "json" ? plugins_json : plugins_text;
    print(list(catalogue_from(settings), plugin_folders(settings.texts("plugin-dir"))));
    return exit_clean;
}

}  // namespace npudiag::host
