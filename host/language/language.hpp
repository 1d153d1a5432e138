// The language in which this process speaks to the user.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "language/catalogue_file.hpp"
#include "npudiag/say.hpp"

namespace npudiag::host {

constexpr const char* english_language = "en";
constexpr std::array<const char*, 1> translated_languages{"zh"};

// By LC_ALL, LC_MESSAGES and LANG, as they are written: containers seldom have the locale that they name.
std::string language_of_locale();
// One that is not known is passed over; the option's own check names it.
void set_language(std::string_view language);
const std::string& language();
inline bool speaks_english() { return language() == english_language; }

// Its catalogue is read when a text is first translated.
void add_plugin_to_translate(const std::string& plugin_path);
// From the host's catalogue, else those plugins'; nullptr if none has it.
const std::string* installed_translation(std::string_view pattern);
// A damaged entry is a warning.
void read_catalogue_or_warn(const std::string& path, Translations& into, const EnglishTexts* wanted = nullptr);

// A text that this process has made, or has just heard from a plugin.
std::string in_language(std::string_view english);
// As say() and say_counted(), for words that go straight to the user.
std::string tr(std::string_view pattern, const std::vector<Argument>& arguments = {});
std::string tr_counted(std::uint64_t count, std::string_view one, std::string_view many,
                       std::vector<Argument> arguments = {});

}  // namespace npudiag::host
