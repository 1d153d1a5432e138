#include <unistd.h>

#include <fmt/core.h>
#include <algorithm>
#include <cstdio>
#include <map>

#include "cli/commands.hpp"
#include "cli/program.hpp"
#include "config/option_value.hpp"
#include "language/language.hpp"
#include "npudiag/say.hpp"
#include "report/output.hpp"
#include "system/errors.hpp"
#include "system/installation.hpp"

namespace npudiag::host {
namespace {

constexpr const char* overview =
    phrase(R"(npudiag reads the logs and dumps of a failed job, and says what failed first, where and why.

Usage:
  npudiag analyze [PATH...]        Diagnose a folder, file, archive, or - for a paste; with no PATH,
                                   this machine's latest job
  npudiag launch -- COMMAND...     Run a job, and diagnose it if it fails
  npudiag bundle OUT               Make one masked archive for a bug report
  npudiag run ANALYZER [PATH...]   Run one analyzer, with its options as flags
  npudiag report OUT [-f FORMAT]   Render a stored run again: text, json, markdown, sarif, html
  npudiag merge OUT... -o DIR      Join the stored runs of many machines
  npudiag explain ID               Explain a rule or an error code; --search WORDS finds one
  npudiag plugins                  List the analyzers
  npudiag plugins new NAME         Start a plugin of your own
  npudiag plugins check FILE       Test a plugin for conformance, or a rule pack's examples
  npudiag --version

`npudiag COMMAND --help` and `npudiag run ANALYZER --help` show the options.
--language zh: 用中文输出。

Exit status: 0 no error found, 1 an error, 2 wrong call or nothing to read, 3 an analyzer or the
machine failed, 130 interrupted.
)");

int dispatch(const std::string& name, Arguments arguments) {
    const std::map<std::string, int (*)(const Arguments&)> commands{
        {"analyze", analyze_command}, {"run", run_command},         {"report", report_command},
        {"merge", merge_command},     {"explain", explain_command}, {"plugins", plugins_command},
        {"launch", launch_command},   {"bundle", bundle_command}};
    if (const auto command = commands.find(name); command != commands.end()) return command->second(arguments);
    if (name == "--version" || name == "-V") {
        print(fmt::format("npudiag {} (plugin ABI {}.{})\n", host_version(), NPUDIAG_ABI_MAJOR, NPUDIAG_ABI_MINOR));
        return exit_clean;
    }
    if (name == "help" && !arguments.empty() && !arguments.front().starts_with("--language")) {
        const std::string topic = arguments.front();
        arguments.erase(arguments.begin());
        arguments.emplace_back("--help");
        return dispatch(topic, arguments);
    }
    if (name == "--help" || name == "-h" || name == "help") {
        print(in_language(overview));
        return exit_clean;
    }
    if (access(name.c_str(), F_OK) == 0)
        throw WrongCall(say("'{name}' is no command; did you mean `npudiag analyze {name}`?", {{"name", name}}));
    std::vector<std::string> names{"--help", "--version"};
    for (const auto& command : commands) names.push_back(command.first);
    throw WrongCall(unknown_name(phrase("command"), name, names));
}

// `npudiag --language zh COMMAND` is `npudiag COMMAND --language zh`.
void put_command_first(Arguments& words) {
    const std::size_t taken = words.front() == "--language" ? 2 : words.front().starts_with("--language=") ? 1 : 0;
    if (taken == 0) return;
    if (words.size() <= taken) words.emplace_back("--help");
    const bool has_two = words.size() > taken + 1 && words[taken] == "plugins" &&
                         (words[taken + 1] == "new" || words[taken + 1] == "check");
    const auto command = words.begin() + static_cast<std::ptrdiff_t>(std::min(taken, words.size() - 1));
    std::rotate(words.begin(), command, command + (has_two ? 2 : 1));
}

int run(Arguments words) {
    if (words.empty()) {
        std::fputs(in_language(overview).c_str(), stderr);
        return exit_usage;
    }
    put_command_first(words);
    return dispatch(words.front(), {words.begin() + 1, words.end()});
}

}  // namespace
}  // namespace npudiag::host

int main(int argc, char** argv) { return npudiag::host::run_program({argv + 1, argv + argc}, npudiag::host::run); }
