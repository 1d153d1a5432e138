#include "authoring/file_checks.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <set>

#include "npudiag/kit/text.hpp"

namespace npudiag::host {
namespace {

struct VersionFloor {
    std::string_view prefix;
    std::string_view newest;
    std::string_view library;
};

// What CentOS 7 has, and so what npudiag's own tarballs run on.
constexpr std::array<VersionFloor, 3> version_floors{
    {{"GLIBC_", "2.17", "glibc"}, {"GLIBCXX_", "3.4.19", "libstdc++"}, {"CXXABI_", "1.3.7", "libstdc++"}}};

std::vector<std::uint64_t> version_numbers(std::string_view version) {
    // The one version of glibc that is a name; it came with 2.36.
    if (version == "ABI_DT_RELR") return {2, 36};
    std::vector<std::uint64_t> numbers;
    for (const std::string_view part : kit::split(version, '.'))
        numbers.push_back(kit::parse_unsigned(part).value_or(0));
    return numbers;
}

const NeededVersion* newest_above(const VersionFloor& floor, const std::vector<NeededVersion>& versions) {
    const NeededVersion* newest = nullptr;
    std::vector<std::uint64_t> highest = version_numbers(floor.newest);
    for (const NeededVersion& version : versions) {
        if (!version.name.starts_with(floor.prefix)) continue;
        const auto numbers = version_numbers(std::string_view(version.name).substr(floor.prefix.size()));
        if (numbers <= highest) continue;
        highest = numbers;
        newest = &version;
    }
    return newest;
}

// Without a function's parameters, which can fill a screen.
std::string readable_symbol(const std::string& name) {
    if (!name.starts_with("_Z")) return name;
    const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                       std::free);
    const std::string text = plain ? plain.get() : name;
    return text.substr(0, text.find('('));
}

std::string first_few(std::vector<std::string> items, std::string_view separator) {
    constexpr std::size_t shown = 3;
    if (items.size() <= shown) return kit::join(items, separator);
    const std::size_t others = items.size() - shown;
    items.resize(shown);
    return fmt::format("{}{}and {} more", kit::join(items, separator), separator, kit::with_commas(others));
}

enum class Refusal : std::uint8_t { loading, abi_version, declarations, none };

Refusal refusal_of(const Catalogue& described) {
    if (described.refused.empty()) return Refusal::none;
    const std::string& reason = described.refused.front().reason;
    if (reason.starts_with("needs ABI") || reason.starts_with("declined")) return Refusal::abi_version;
    return reason.starts_with("declares") || reason.starts_with("passed") ? Refusal::declarations : Refusal::loading;
}

CheckResult refused(const Catalogue& described, const char* mend) {
    return {Grade::failed, "it " + described.refused.front().reason, mend};
}

std::vector<std::string> declaration_gaps(const Declaration& analyzer) {
    std::vector<std::string> gaps;
    const auto require_line = [&](const std::string& text, const std::string& what) {
        if (kit::trim(text).empty()) gaps.push_back(what + " is empty");
        if (kit::contains(kit::trim(text), "\n")) gaps.push_back(what + " has more than one line");
    };
    require_line(analyzer.version, "the version");
    require_line(analyzer.summary, "the summary");
    for (const OptionDeclaration& option : analyzer.options) {
        if (kit::trim(option.help).empty()) gaps.push_back(fmt::format("the option '{}' has no help", option.name));
    }
    for (const RuleDeclaration& rule : analyzer.rules) {
        require_line(rule.summary, fmt::format("the summary of the rule '{}'", rule.id));
    }
    return gaps;
}

}  // namespace

CheckResult check_exports(const DynamicSymbols& symbols) {
    // Older linkers add these to every shared object.
    static const std::set<std::string> linkers{"_init",   "_fini",      "_edata",      "_end",         "__bss_start",
                                               "__end__", "_bss_end__", "__bss_end__", "__bss_start__"};
    bool has_entry = false;
    bool all_are_weak = true;
    std::vector<std::string> others;
    for (const ExportedSymbol& symbol : symbols.exports) {
        if (symbol.name == "npudiag_plugin_entry") {
            has_entry = true;
        } else if (!linkers.contains(symbol.name)) {
            others.push_back(readable_symbol(symbol.name));
            all_are_weak = all_are_weak && symbol.is_weak;
        }
    }
    if (!has_entry) {
        return {
            Grade::failed, "it does not export npudiag_plugin_entry",
            "Include <npudiag/abi.h> and define that function as it is declared there; in C++, use NPUDIAG_PLUGIN."};
    }
    if (others.empty()) return {Grade::passed, "npudiag_plugin_entry is its only export"};
    return {all_are_weak ? Grade::warning : Grade::failed, "it also exports " + first_few(others, ", "),
            "A library in the same process can replace an exported symbol. Build with npudiag_add_plugin, or with the "
            "flags of `pkg-config --cflags --libs npudiag`."};
}

CheckResult check_portability(const DynamicSymbols& symbols) {
    std::vector<std::string> needs;
    std::set<std::string_view> libraries;
    for (const VersionFloor& floor : version_floors) {
        const NeededVersion* version = newest_above(floor, symbols.needed_versions);
        if (version == nullptr) continue;
        libraries.insert(floor.library);
        needs.push_back(fmt::format("{} (for {}; the floor is {})", version->name,
                                    version->symbol.empty() ? "the loader" : readable_symbol(version->symbol),
                                    floor.newest));
    }
    if (needs.empty()) return {Grade::passed, "it needs nothing newer than glibc 2.17 and the libstdc++ of GCC 4.8"};
    std::string mend = "This matters only for machines older than this one, where it will not load. For those,";
    if (libraries.contains("libstdc++")) mend += " link with -static-libstdc++ -static-libgcc, and";
    return {Grade::warning, "it needs " + kit::join(needs, ", "),
            mend + " build on the oldest system that your users have, or against its sysroot."};
}

CheckResult check_loads(const Catalogue& described) {
    if (refusal_of(described) != Refusal::loading) return {Grade::passed, "every symbol is bound"};
    return refused(described,
                   "Build it with -shared -fPIC for this machine, and link with -Wl,-z,defs to find missing symbols. "
                   "Do no work in global constructors or in npudiag_plugin_entry.");
}

CheckResult check_abi_version(const Catalogue& described) {
    if (refusal_of(described) < Refusal::abi_version) return {Grade::skipped, "it does not load"};
    if (refusal_of(described) == Refusal::abi_version) {
        return refused(described,
                       "Set abi_major to NPUDIAG_ABI_MAJOR, and abi_minor to the oldest minor version that it can run "
                       "on. Test for later services with NPUDIAG_HAS.");
    }
    return {Grade::passed, fmt::format("it runs on this host's ABI {}.{}", NPUDIAG_ABI_MAJOR, NPUDIAG_ABI_MINOR)};
}

CheckResult check_declarations(const Catalogue& described) {
    if (refusal_of(described) < Refusal::declarations) return {Grade::skipped, "it does not load"};
    if (refusal_of(described) == Refusal::declarations) {
        return refused(described,
                       "Correct that in its npudiag_analyzer. Zero each struct, set its struct_size, and give each "
                       "array its count and stride.");
    }
    const Declaration& analyzer = described.plugins.front().declaration;
    if (std::ranges::count(analyzer.after, analyzer.name) > 0) {
        return {Grade::failed, "it is declared to conclude after itself", "Take its own name out of `after`."};
    }
    if (const auto gaps = declaration_gaps(analyzer); !gaps.empty()) {
        return {Grade::failed, first_few(gaps, "; "),
                "Write one line for each: `npudiag plugins`, --help and reports show them."};
    }
    std::vector<std::string> unexplained;
    for (const RuleDeclaration& rule : analyzer.rules) {
        if (kit::trim(rule.explanation).empty()) unexplained.push_back(rule.id);
    }
    if (!unexplained.empty()) {
        return {Grade::warning, "there is no explanation of " + first_few(unexplained, ", "),
                "Give each rule its meaning, usual cause and fix: `npudiag explain` prints that."};
    }
    return {Grade::passed,
            fmt::format("{} {}, with {} and {}", analyzer.name, analyzer.version,
                        kit::counted(analyzer.rules.size(), "rule"), kit::counted(analyzer.options.size(), "option"))};
}

}  // namespace npudiag::host
