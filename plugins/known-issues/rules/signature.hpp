// What a rule looks for in one line.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace known_issues {

// Named captures.
using Facts = std::map<std::string, std::string, std::less<>>;

struct SignatureError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// An RE2 pattern over bytes, as logs need not be valid UTF-8. Cheap to copy.
class Pattern {
public:
    // Most are never needed, so each is compiled at its first use.
    explicit Pattern(const std::string& regex);
    Pattern(std::string regex, std::vector<std::string> capture_names);

    // Throws SignatureError if the regex is wrong.
    void check() const;

    bool found_in(std::string_view text) const;
    // The part of `text` that matches. Named groups go into `facts`.
    std::optional<std::string_view> find(std::string_view text, Facts& facts) const;
    const std::vector<std::string>& capture_names() const;

private:
    struct State;

    const re2::RE2& compiled() const;

    std::shared_ptr<State> state_;
};

// Checks that need more than one line, and so are written in C++.
enum class Detector { none, breakpoint_moved, value_unavailable, outside_kill, any_other_code };

// One of: a text with a literal and perhaps a pattern, a code in a carrier, or a detector.
struct Signature {
    std::string source{};   // as written, for `explain`
    std::string literal{};  // every matching line holds it
    std::optional<Pattern> pattern{};
    std::string code{};
    Detector detector = Detector::none;
    bool is_regex = false;  // then only its author says that a match holds the literal

    // For a text signature: the part of `text` that matches.
    std::optional<std::string_view> find(std::string_view text, Facts& facts) const;
    bool is_in(std::string_view text) const;
    const std::vector<std::string>& capture_names() const;
};

// Each throws SignatureError.
Signature parse_signature(const std::string& source);
Signature regex_signature(const std::string& regex, const Pattern& pattern, const std::string& literal);
Signature detector_signature(const std::string& name);

}  // namespace known_issues
