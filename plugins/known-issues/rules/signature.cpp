#include "rules/signature.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cctype>
#include <mutex>
#include <set>

#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "rules/error_codes.hpp"

namespace known_issues {

using npudiag::phrase;
using npudiag::say;

namespace kit = npudiag::kit;

namespace {

constexpr std::size_t shortest_literal = 4;

bool is_hex_digit(char c) { return std::isxdigit(static_cast<unsigned char>(c)) != 0; }

void check_literal(const std::string& literal) {
    if (literal.size() < shortest_literal)
        throw SignatureError(
            say("a signature needs at least {count} fixed characters in a row", {{"count", shortest_literal}}));
    if (literal.find_first_of(std::string_view("\n\r\0", 3)) != std::string::npos)
        throw SignatureError(phrase("a signature matches within one line, so it cannot hold a line end"));
}

// Reads a signature from left to right, into a regex and its longest run of fixed text.
class Translation {
public:
    explicit Translation(std::string_view source) : rest_(source) {
        while (!rest_.empty()) {
            if (!take_gap() && !take_capture() && !take_hex()) add_fixed(fixed_size());
        }
    }

    Pattern pattern() const {
        // RE2 may refuse a name that comes twice, or a huge pattern.
        constexpr std::size_t surely_small_bytes = 4096;
        const std::set<std::string> names(names_.begin(), names_.end());
        if (names.size() < names_.size() || regex_.size() > surely_small_bytes) return Pattern(regex_);
        return {regex_, {names.begin(), names.end()}};
    }
    const std::string& literal() const { return longest_; }

private:
    // Up to the next byte that may start something else.
    std::size_t fixed_size() const { return std::min(rest_.find_first_of("\xe2.{0", 1), rest_.size()); }

    void add_fixed(std::size_t size) {
        const std::string_view text = rest_.substr(0, size);
        regex_ += RE2::QuoteMeta({text.data(), text.size()});
        run_ += text;
        if (run_.size() > longest_.size()) longest_ = run_;
        rest_.remove_prefix(size);
    }

    void add_variable(std::size_t size, const std::string& regex) {
        regex_ += regex;
        run_.clear();
        rest_.remove_prefix(size);
    }

    bool take_gap() {
        // Both are three bytes long.
        if (!rest_.starts_with("…") && !rest_.starts_with("...")) return false;
        add_variable(3, ".*?");
        return true;
    }

    // {name}, {name:number}, {name:text}. Other braces are plain text.
    bool take_capture() {
        if (!rest_.starts_with('{')) return false;
        const std::size_t close = rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_:", 1);
        if (close == std::string_view::npos || rest_[close] != '}' || rest_[1] < 'a' || rest_[1] > 'z') return false;
        const std::string_view inside = rest_.substr(1, close - 1);
        const std::string_view kind = kit::after(inside, ":").value_or("word");
        const char* shape = nullptr;
        if (kind == "word") shape = R"(\w+)";
        if (kind == "number") shape = R"(-?\d+)";
        if (kind == "text") shape = close + 1 == rest_.size() ? ".+" : ".+?";
        if (shape == nullptr)
            throw SignatureError(say("'{kind}' is no kind of capture; write word, number or text", {{"kind", kind}}));
        names_.emplace_back(inside.substr(0, inside.find(':')));
        add_variable(close + 1, fmt::format("(?P<{}>{})", names_.back(), shape));
        return true;
    }

    // Hex digits match in either case, and only as the whole number.
    bool take_hex() {
        if (!rest_.starts_with("0x") || rest_.size() < 3 || !is_hex_digit(rest_[2])) return false;
        add_fixed(2);
        while (!rest_.empty() && is_hex_digit(rest_[0])) {
            if (kit::is_digit(rest_[0])) {
                add_fixed(1);
            } else {
                add_variable(1, fmt::format("(?i:{})", rest_[0]));
            }
        }
        if (rest_.empty()) regex_ += R"(\b)";
        return true;
    }

    std::string_view rest_;
    std::string regex_;
    std::string run_;
    std::string longest_;
    std::vector<std::string> names_;
};

}  // namespace

struct Pattern::State {
    std::string regex;
    std::vector<std::string> capture_names;  // sorted
    std::once_flag is_compiled;
    std::unique_ptr<const RE2> compiled;
};

Pattern::Pattern(const std::string& regex) : Pattern(regex, {}) {
    for (std::size_t at = regex.find("(?"); at != std::string::npos; at = regex.find("(?", at + 1)) {
        std::string_view rest = std::string_view(regex).substr(at + 2);
        if (rest.starts_with('P')) rest.remove_prefix(1);
        if (rest.starts_with('<')) state_->capture_names.emplace_back(rest.substr(1, rest.find('>') - 1));
    }
    std::ranges::sort(state_->capture_names);
}

void Pattern::check() const {
    if (!compiled().ok())
        throw SignatureError(say("the regular expression is wrong: {error}", {{"error", compiled().error()}}));
}

Pattern::Pattern(std::string regex, std::vector<std::string> capture_names) : state_(std::make_shared<State>()) {
    state_->regex = std::move(regex);
    state_->capture_names = std::move(capture_names);
}

const RE2& Pattern::compiled() const {
    std::call_once(state_->is_compiled, [&] {
        RE2::Options options(RE2::Latin1);
        options.set_log_errors(false);
        state_->compiled = std::make_unique<const RE2>(state_->regex, options);
    });
    return *state_->compiled;
}

bool Pattern::found_in(std::string_view text) const {
    return RE2::PartialMatch({text.data(), text.size()}, compiled());
}

std::optional<std::string_view> Pattern::find(std::string_view text, Facts& facts) const {
    std::vector<re2::StringPiece> groups(static_cast<std::size_t>(compiled().NumberOfCapturingGroups()) + 1);
    if (!compiled().Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, groups.data(),
                          static_cast<int>(groups.size())))
        return std::nullopt;
    for (const auto& [name, index] : compiled().NamedCapturingGroups()) {
        const re2::StringPiece group = groups[static_cast<std::size_t>(index)];
        constexpr std::size_t longest_fact = 300;
        if (!group.empty()) facts.try_emplace(name, group.data(), std::min(group.size(), longest_fact));
    }
    return std::string_view(groups[0].data(), groups[0].size());
}

const std::vector<std::string>& Pattern::capture_names() const { return state_->capture_names; }

std::optional<std::string_view> Signature::find(std::string_view text, Facts& facts) const {
    // The literal comes first, as a pattern is compiled at its first use.
    const std::size_t at = is_regex ? 0 : kit::find_part(text, literal);
    if (at == std::string_view::npos) return std::nullopt;
    return pattern ? pattern->find(text, facts) : text.substr(at, literal.size());
}

bool Signature::is_in(std::string_view text) const {
    return pattern ? pattern->found_in(text) : kit::contains(text, literal);
}

const std::vector<std::string>& Signature::capture_names() const {
    static const std::vector<std::string> of_breakpoint{"side", "requested_line", "actual_line", "source_file"};
    static const std::vector<std::string> of_value{"expression"};
    static const std::vector<std::string> none;
    if (detector == Detector::breakpoint_moved) return of_breakpoint;
    if (detector == Detector::value_unavailable) return of_value;
    return pattern ? pattern->capture_names() : none;
}

Signature parse_signature(const std::string& source) {
    if (source.starts_with('@')) {
        const std::string code = source.substr(1);
        if (!is_numeric_code(code) && !is_e_code(code))
            throw SignatureError(say("'{source}' is no error code; write six digits (@507035) or an E code (@EZ1001)",
                                     {{"source", source}}));
        return {.source = source, .code = code};
    }
    if (source.find_first_of("\xe2{") == std::string::npos && !kit::contains(source, "...") &&
        !kit::contains(source, "0x")) {
        check_literal(source);
        return {source, source};
    }
    const Translation translation(source);
    check_literal(translation.literal());
    Signature signature{source, translation.literal()};
    if (signature.literal != source || kit::contains(source, "0x")) signature.pattern = translation.pattern();
    return signature;
}

Signature regex_signature(const std::string& regex, const Pattern& pattern, const std::string& literal) {
    check_literal(literal);
    return {.source = fmt::format("/{}/", regex), .literal = literal, .pattern = pattern, .is_regex = true};
}

Signature detector_signature(const std::string& name) {
    if (name == "breakpoint-moved")
        return {.source = phrase("a debugger stop at another line than the one asked for"),
                .detector = Detector::breakpoint_moved};
    if (name == "value-unavailable")
        return {.source = phrase("`unavailable` in the answer to a print command"),
                .detector = Detector::value_unavailable};
    if (name == "outside-kill")
        return {.source = phrase("`Signal 9 (SIGKILL) received by PID`, unless the launcher was stopping that process"),
                .detector = Detector::outside_kill};
    if (name == "any-other-code")
        return {.source = phrase("a code of the table that no rule names"), .detector = Detector::any_other_code};
    throw SignatureError(say(
        "there is no detector '{name}'; there are breakpoint-moved, value-unavailable, outside-kill and any-other-code",
        {{"name", name}}));
}

}  // namespace known_issues
