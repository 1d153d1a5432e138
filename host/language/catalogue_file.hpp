// Catalogues of translations, in gettext's PO format. The English text is the msgid.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace npudiag::host {

struct TextHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};

// By the English pattern.
using Translations = std::unordered_map<std::string, std::string, TextHash, std::equal_to<>>;

using EnglishTexts = std::unordered_set<std::string, TextHash, std::equal_to<>>;

// Adds the entries that `into` lacks. Those that are empty, fuzzy or have a context are passed over.
// Gives a message for each that is damaged, or has other arguments than its English; the rest are still read.
// With `wanted`, all others are passed over.
std::vector<std::string> parse_catalogue(std::string_view content, const std::string& path, Translations& into,
                                         const EnglishTexts* wanted = nullptr);
// The same from a file, which need not exist.
std::vector<std::string> read_catalogue(const std::string& path, Translations& into,
                                        const EnglishTexts* wanted = nullptr);

// NAME.LANGUAGE.po, beside NAME.so.
std::string plugin_catalogue(const std::string& plugin_path, std::string_view language);
// The texts of the host and of the kit.
std::string host_catalogue(std::string_view language);

}  // namespace npudiag::host
