#include "language/translator.hpp"

#include <algorithm>
#include <array>

#include "language/scripts.hpp"
#include "mask/characters.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/say.hpp"

namespace npudiag::host {
namespace {

// A damaged run.db could hold a text that is made of itself, or of so many others that it never ends.
constexpr int most_text_depth = 32;
constexpr std::size_t most_text_parts = 100'000;

// Listed for the catalogue: what say_list() is given to put between items.
[[maybe_unused]] constexpr std::array list_separators{phrase(", "), phrase("; "), phrase(" and "), phrase(" or ")};

// And the system's usual errors. glibc would translate them only where a locale is installed.
[[maybe_unused]] constexpr std::array system_errors{phrase("No such file or directory"),
                                                    phrase("Permission denied"),
                                                    phrase("Operation not permitted"),
                                                    phrase("Is a directory"),
                                                    phrase("Not a directory"),
                                                    phrase("File exists"),
                                                    phrase("No space left on device"),
                                                    phrase("Disk quota exceeded"),
                                                    phrase("File too large"),
                                                    phrase("Read-only file system"),
                                                    phrase("Input/output error"),
                                                    phrase("Too many open files"),
                                                    phrase("Too many levels of symbolic links"),
                                                    phrase("File name too long"),
                                                    phrase("Cannot allocate memory"),
                                                    phrase("Resource temporarily unavailable"),
                                                    phrase("Stale file handle"),
                                                    phrase("Exec format error")};

bool has_letters(std::string_view text) { return std::ranges::any_of(text, is_letter); }

// Chinese has no space between its own characters, and one next to a Latin word. A pattern cannot know with which of
// them an argument starts or ends, so this settles the space where two translated pieces meet.
void append_at_seam(std::string& text, std::string_view piece) {
    // Words that were Chinese already may bring their own full stop.
    constexpr std::string_view stop = "。";
    if (text.ends_with(stop) && piece.starts_with(stop)) piece.remove_prefix(stop.size());
    const std::string_view left = std::string_view(text).substr(0, text.size() - (text.ends_with(' ') ? 1 : 0));
    const std::string_view right = piece.substr(piece.starts_with(' ') ? 1 : 0);
    const char32_t before = last_character(left);
    const char32_t after = first_character(right);
    const auto is_latin = [](char32_t c, std::string_view marks) {
        return c < 0x80 && (is_alphanumeric(static_cast<char>(c)) || is_any_of(static_cast<char>(c), marks));
    };
    const bool is_tight =
        (is_wide(before) && is_wide(after)) || is_wide_punctuation(before) || is_wide_punctuation(after);
    const bool is_spaced =
        (is_wide(before) && is_latin(after, "/`'-_")) || (is_latin(before, "`')]%") && is_wide(after));
    if (before > ' ' && after > ' ' && (is_tight || is_spaced)) {
        text.resize(left.size());
        text.append(is_tight ? "" : " ").append(right);
    } else {
        text += piece;
    }
}

// Each gives nothing where the English stands.
class Rewording {
public:
    explicit Rewording(const Translator& translator) : translator_(translator) {}

    std::optional<std::string> of_text(const std::string& english, bool may_be_pattern, int depth) {
        if (english.empty() || depth > most_text_depth || ++parts_ > most_text_parts) return std::nullopt;
        if (const std::optional<TextOrigin> origin = translator_.origin_of(english)) {
            const Json arguments = kit::parse_json(origin->arguments);
            // They differ where a credential was masked in the text, and could not be told in an argument alone.
            if (detail::filled(origin->pattern, arguments) != english) return std::nullopt;
            if (may_be_pattern || origin->pattern != english) return of_pattern(origin->pattern, arguments, depth);
        }
        const std::string* translation = may_be_pattern ? translator_.translation_of(english) : nullptr;
        return translation != nullptr ? std::optional(*translation) : std::nullopt;
    }

    std::optional<std::string> of_pattern(std::string_view pattern, const Json& arguments, int depth,
                                          bool is_frame = false) {
        const Json& own = arguments['@' + translator_.language];
        const std::string* translation = own.is_string() ? &own.string() : translator_.translation_of(pattern);
        bool has_words = false;
        detail::split_pattern(pattern, arguments, [&](std::string_view piece, bool is_argument) {
            has_words = has_words || (!is_argument && has_letters(piece));
        });
        if (has_words && translation == nullptr) return std::nullopt;

        std::string text;
        // Marks alone are translated only round Chinese words, or as a part of the report's frame.
        bool has_changed = has_words || (is_frame && translation != nullptr);
        bool follows_text = false;
        const auto add = [&](std::string_view piece, bool is_argument) {
            if (piece.empty()) return;
            // A user may call a file anything, even what this run has said.
            const bool is_path = is_one_of(piece, {"path", "file", "folder"}) && arguments[piece].is_string();
            const auto translated = is_argument && !is_path ? of_argument(arguments[piece], depth + 1) : std::nullopt;
            const bool is_text =
                translated || (is_argument && arguments[piece].is_object() && !arguments[piece].has("quoted"));
            const std::string shown = translated    ? *translated
                                      : is_argument ? detail::english_of(arguments[piece])
                                                    : std::string(piece);
            has_changed = has_changed || translated || (is_argument && is_wide(last_character(shown)));
            if (is_text || follows_text) {
                append_at_seam(text, shown);
            } else {
                text += shown;
            }
            follows_text = is_text;
        };
        detail::split_pattern(translation != nullptr ? *translation : pattern, arguments, add);
        return has_changed ? std::optional(text) : std::nullopt;
    }

private:
    // A plain string is data, unless say() made it: an error's what() or a record's member has lost its type.
    std::optional<std::string> of_argument(const Json& argument, int depth) {
        if (argument.is_string()) return of_text(argument.string(), false, depth);
        if (!argument.is_object() || argument.has("quoted")) return std::nullopt;
        return argument.has("items") ? of_list(argument, depth) : of_text(argument["text"].string(), true, depth);
    }

    std::optional<std::string> of_list(const Json& list, int depth) {
        const std::string& between = list["between"].string();
        const std::string* translated_between = translator_.translation_of(between);
        bool has_changed = translated_between != nullptr && has_letters(between);
        std::string text;
        for (const Json& item : list["items"].items()) {
            const std::optional<std::string> translated = of_argument(item, depth);
            has_changed = has_changed || translated;
            if (!text.empty() && translated_between != nullptr) {
                append_at_seam(text, *translated_between);
            } else if (!text.empty()) {
                text += between;
            }
            append_at_seam(text, translated ? *translated : detail::english_of(item));
        }
        return has_changed ? std::optional(text) : std::nullopt;
    }

    const Translator& translator_;
    std::size_t parts_ = 0;
};

}  // namespace

std::string Translator::operator()(std::string_view english) const {
    const std::string text(english);
    return Rewording(*this).of_text(text, true, 0).value_or(text);
}

std::string Translator::operator()(std::string_view pattern, const Json& arguments) const {
    const std::optional<std::string> text = Rewording(*this).of_pattern(pattern, arguments, 0, true);
    return text ? *text : detail::filled(pattern, arguments);
}

std::string Translator::if_composed(std::string_view english) const {
    const std::string text(english);
    return Rewording(*this).of_text(text, false, 0).value_or(text);
}

}  // namespace npudiag::host
