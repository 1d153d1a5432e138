#include "language/language.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <set>
#include <utility>

#include "language/translator.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/utf8.hpp"
#include "system/log.hpp"

namespace npudiag::host {
namespace {

struct Speech {
    std::string language = english_language;
    std::recursive_mutex mutex;
    bool has_read_own = false;
    std::vector<std::string> unread_plugins;
    Translations translations;
    std::set<std::string> complaints;
};

Speech& speech() {
    static Speech state;
    return state;
}

bool is_translated(std::string_view name) {
    return std::ranges::find(translated_languages, name) != translated_languages.end();
}

Translator own_translator() { return {language(), recent_origin, installed_translation}; }

}  // namespace

std::string language_of_locale() {
    for (const char* variable : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
        const char* const set = std::getenv(variable);
        if (set == nullptr || *set == '\0') continue;
        const std::string locale = kit::lower_case(set);
        const std::string name = locale.substr(0, locale.find_first_of("_-.@"));
        // All that we print is UTF-8, of which a terminal that is set to one of these would make nonsense.
        const bool is_legacy =
            kit::contains(locale, ".gb") || kit::contains(locale, ".big5") || kit::contains(locale, ".euc");
        return is_translated(name) && !is_legacy ? name : english_language;
    }
    return english_language;
}

void set_language(std::string_view language) {
    if (language == english_language || is_translated(language)) speech().language = language;
}

const std::string& language() { return speech().language; }

void add_plugin_to_translate(const std::string& plugin_path) {
    const std::lock_guard lock(speech().mutex);
    speech().unread_plugins.push_back(plugin_path);
}

const std::string* installed_translation(std::string_view pattern) {
    Speech& state = speech();
    const std::lock_guard lock(state.mutex);
    if (!std::exchange(state.has_read_own, true))
        read_catalogue_or_warn(host_catalogue(state.language), state.translations);
    if (!state.translations.contains(pattern)) {
        for (const std::string& plugin : std::exchange(state.unread_plugins, {}))
            read_catalogue_or_warn(plugin_catalogue(plugin, state.language), state.translations);
    }
    const auto found = state.translations.find(pattern);
    return found != state.translations.end() ? &found->second : nullptr;
}

void read_catalogue_or_warn(const std::string& path, Translations& into, const EnglishTexts* wanted) {
    const std::vector<std::string> problems = read_catalogue(path, into, wanted);
    const std::lock_guard lock(speech().mutex);
    if (problems.empty() || !speech().complaints.insert(path).second) return;
    log(LogLevel::warning,
        say_counted(problems.size(), "{first}; that text stays English",
                    "{first}; {count} such faults leave their texts English", {{"first", Text(problems.front())}}));
}

std::string in_language(std::string_view english) {
    return speaks_english() ? std::string(english) : own_translator()(to_valid_utf8(english));
}

std::string tr(std::string_view pattern, const std::vector<Argument>& arguments) {
    const Json values = detail::object_of(arguments);
    return speaks_english() ? detail::filled(pattern, values) : own_translator()(pattern, values);
}

std::string tr_counted(std::uint64_t count, std::string_view one, std::string_view many,
                       std::vector<Argument> arguments) {
    arguments.emplace_back("count", kit::with_commas(count));
    return tr(count == 1 ? one : many, arguments);
}

}  // namespace npudiag::host
