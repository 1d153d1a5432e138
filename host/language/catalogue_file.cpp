#include "language/catalogue_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "npudiag/utf8.hpp"
#include "system/installation.hpp"

namespace npudiag::host {
namespace {

constexpr std::size_t most_catalogue_bytes = 64U << 20U;

// Appends what stands between the quotes.
bool append_unquoted(std::string_view quoted, std::string& text) {
    if (quoted.size() < 2 || quoted.front() != '"' || quoted.back() != '"') return false;
    quoted = quoted.substr(1, quoted.size() - 2);
    for (std::size_t at = 0; (at = quoted.find('\\')) != std::string_view::npos; quoted.remove_prefix(at + 2)) {
        const std::size_t known = at + 1 < quoted.size() ? std::string_view("nt\"\\").find(quoted[at + 1]) : SIZE_MAX;
        if (known == std::string_view::npos) return false;
        text.append(quoted.substr(0, at)).append(1, "\n\t\"\\"[known]);
    }
    text += quoted;
    return true;
}

std::string_view take_line(std::string_view& rest) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    return kit::trim(line);
}

// Every run looks a few dozen texts up among thousands. Nearly all entries are two plain lines, which need no parsing.
bool skip_unwanted(std::string_view line, std::string_view& rest, const EnglishTexts& wanted) {
    constexpr std::string_view start = "msgid \"";
    if (!line.starts_with(start) || !rest.starts_with("msgstr \"") || line.find('\\') != std::string_view::npos ||
        wanted.contains(line.substr(start.size(), line.size() - start.size() - 1)))
        return false;
    std::string_view after = rest;
    take_line(after);
    if (!after.starts_with('\n')) return false;
    rest = after;
    return true;
}

class CatalogueParser {
public:
    CatalogueParser(const std::string& path, Translations& into) : path_(path), into_(into) {}

    void take(std::string_view line) {
        ++line_;
        if (line.empty()) return;
        if (entry_.has_translation && !line.starts_with('"') && !line.starts_with("msgstr")) finish_entry();
        if (line.starts_with('#')) {
            if (line.starts_with("#,") && kit::contains(line, "fuzzy")) entry_.is_unused = true;
            // The flags of an obsolete entry are not the next one's.
            if (line.starts_with("#~")) entry_.is_unused = false;
            return;
        }
        if (!line.starts_with('"')) {
            const std::string_view keyword = line.substr(0, line.find_first_of(" \t\""));
            field_ = field_of(keyword);
            line = kit::trim(line.substr(keyword.size()));
        }
        if (field_ != nullptr && append_unquoted(line, *field_)) return;
        complain(line_, say("expected msgid or msgstr, and a text in double quotes"));
        entry_.is_unused = true;
    }

    void pass_over_entry() {
        line_ += 2;
        if (entry_.line != 0 || entry_.is_unused) finish_entry();
    }

    std::vector<std::string> finish() {
        finish_entry();
        return std::move(problems_);
    }

private:
    struct Entry {
        std::string english;
        std::string plural;
        std::string translation;
        std::string ignored;
        std::size_t line = 0;
        bool has_translation = false;
        bool is_unused = false;
    };

    std::string* field_of(std::string_view keyword) {
        if (keyword == "msgid") {
            if (entry_.line != 0) finish_entry();
            entry_.line = line_;
            return &entry_.english;
        }
        if (keyword == "msgid_plural") return &entry_.plural;
        if (keyword == "msgctxt") entry_.is_unused = true;
        if (keyword.starts_with("msgstr")) entry_.has_translation = true;
        if (keyword == "msgstr" || keyword == "msgstr[0]") return &entry_.translation;
        return keyword == "msgctxt" || keyword.starts_with("msgstr[") ? &entry_.ignored : nullptr;
    }

    void finish_entry() {
        Entry entry = std::exchange(entry_, {});
        field_ = nullptr;
        if (entry.is_unused || entry.english.empty()) return;
        if (!entry.has_translation) return complain(entry.line, say("this msgid has no msgstr"));
        if (entry.translation.empty()) return;
        if (to_valid_utf8(entry.translation) != entry.translation)
            return complain(entry.line, say("the translation is not UTF-8"));
        if (argument_names(entry.translation) != argument_names(entry.plural.empty() ? entry.english : entry.plural))
            return complain(entry.line, say("the translation has other arguments than its English"));
        // Chinese has one form for any number.
        if (!entry.plural.empty()) into_.try_emplace(std::move(entry.plural), entry.translation);
        into_.try_emplace(std::move(entry.english), std::move(entry.translation));
    }

    void complain(std::size_t line, const Text& cause) {
        problems_.push_back(say("{path}:{line}: {cause}", {{"path", path_}, {"line", line}, {"cause", cause}}));
    }

    const std::string& path_;
    Translations& into_;
    std::vector<std::string> problems_;
    Entry entry_;
    std::string* field_ = nullptr;
    std::size_t line_ = 0;
};

}  // namespace

std::vector<std::string> parse_catalogue(std::string_view content, const std::string& path, Translations& into,
                                         const EnglishTexts* wanted) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (content.starts_with(byte_order_mark)) content.remove_prefix(byte_order_mark.size());
    CatalogueParser parser(path, into);
    while (!content.empty()) {
        const std::string_view line = take_line(content);
        if (wanted != nullptr && skip_unwanted(line, content, *wanted)) {
            parser.pass_over_entry();
        } else {
            parser.take(line);
        }
    }
    return parser.finish();
}

std::vector<std::string> read_catalogue(const std::string& path, Translations& into, const EnglishTexts* wanted) {
    if (const auto content = kit::read_file(path, most_catalogue_bytes))
        return parse_catalogue(*content, path, into, wanted);
    if (errno == ENOENT) return {};
    return {say("cannot read {path}: {cause}", {{"path", path}, {"cause", kit::system_cause()}})};
}

std::string plugin_catalogue(const std::string& plugin_path, std::string_view language) {
    return std::filesystem::path(plugin_path).replace_extension(fmt::format(".{}.po", language));
}

std::string host_catalogue(std::string_view language) {
    return fmt::format("{}/languages/npudiag.{}.po", bundled_data_folder(), language);
}

}  // namespace npudiag::host
