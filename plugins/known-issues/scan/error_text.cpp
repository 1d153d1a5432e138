#include "scan/error_text.hpp"

#include <algorithm>
#include <array>

#include "npudiag/kit/log_line.hpp"
#include "npudiag/kit/text.hpp"
#include "rules/error_codes.hpp"

namespace known_issues {

namespace kit = npudiag::kit;

namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::size_t code_size = 6;

constexpr std::array<std::string_view, 10> number_carriers{
    "error code is ", "error code:", "error code: ", "runtime result = ", "failed: ",
    "ErrCode=",       "errno[",      "errorCode = ", "errorCode is ",     "retcode: "};
constexpr std::array<std::string_view, 3> e_code_endings{":", "[PID", "  "};
// The runtime ends a plog line with it.
constexpr std::string_view closing_carrier = "ErrorCode=";

bool is_word_character(char c) { return kit::is_digit(c) || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); }

bool carries_e_code_at(std::string_view text, std::size_t at) {
    if (!is_e_code(text.substr(at, code_size))) return false;
    const std::string_view rest = text.substr(at + code_size);
    if (at > 0 && text[at - 1] == '(' && rest.starts_with("):")) return true;
    if (text.substr(0, at).ends_with(closing_carrier)) return rest.empty() || !is_word_character(rest[0]);
    // A digit may stand before it where lines were joined, but a capital makes it the tail of another word.
    if (at > 0 && text[at - 1] >= 'A' && text[at - 1] <= 'Z') return false;
    return std::any_of(e_code_endings.begin(), e_code_endings.end(),
                       [&](std::string_view ending) { return rest.starts_with(ending); });
}

std::size_t find_e_code(std::string_view text, std::size_t from = 0) {
    std::size_t at = text.find('E', from);
    while (at != nowhere && !carries_e_code_at(text, at)) at = text.find('E', at + 1);
    return at;
}

// The runtime starts a plog message with `[api.cc:9]700 Function:`.
std::string_view without_function(std::string_view text) {
    if (text.starts_with('[')) text = kit::after(text, " ").value_or(text);
    const std::size_t colon = text.find(':');
    return colon < text.find(' ') ? text.substr(colon + 1) : text;
}

// Finds one marker again and again in linear time, however often it is asked.
class Finder {
public:
    Finder(std::string_view text, std::string_view marker)
        : text_(text), marker_(marker), next_(kit::find_part(text, marker)) {}
    std::size_t from(std::size_t at) {
        if (next_ < at) next_ = text_.find(marker_, at);
        return next_;
    }

private:
    std::string_view text_;
    std::string_view marker_;
    std::size_t next_;
};

}  // namespace

bool is_headline(std::string_view text) {
    return kit::contains(text, "function error:") || kit::contains(text, "NPU warning, error code");
}

bool is_quotation(std::string_view line) {
    constexpr std::size_t longest_prefix = 512;
    return kit::contains(line.substr(0, longest_prefix), "Worker failed with error '");
}

// The first digits are shared by many codes, which keeps the literals few, and still long and rare.
std::string_view carried_stem(std::string_view code) {
    constexpr std::size_t shared_digits = 4;
    return is_e_code(code) ? code : code.substr(0, shared_digits);
}

std::vector<std::string> carrier_literals(std::string_view code) {
    std::vector<std::string> literals;
    if (is_e_code(code)) {
        literals.push_back("(" + std::string(code) + "):");
        literals.push_back(std::string(closing_carrier).append(code.substr(0, 2)));
        for (const std::string_view ending : e_code_endings) literals.push_back(std::string(code).append(ending));
        return literals;
    }
    literals.reserve(number_carriers.size());
    for (const std::string_view carrier : number_carriers)
        literals.push_back(std::string(carrier).append(carried_stem(code)));
    return literals;
}

std::optional<std::string> hccl_result(std::string_view text) {
    if (!kit::contains(text, "HCCL function error") && !kit::contains(text, "function error: Hccl")) return {};
    const std::optional<std::uint64_t> number = kit::number_after(text, "error code is");
    std::string code = "HCCL-" + std::to_string(number.value_or(0));
    if (find_error_code(code) == nullptr) return {};
    return code;
}

std::string_view block_text(std::string_view text) {
    const std::size_t code = find_e_code(text);
    if (code == nowhere) return {};
    if (text.substr(0, code).ends_with(closing_carrier))
        return kit::trim(without_function(text.substr(0, code - closing_carrier.size())));
    const std::optional<kit::Lead> lead = kit::find_lead(text);
    text.remove_prefix(lead && !lead->time.empty() ? text.find(lead->time) + lead->time.size() : code + code_size);
    // Newer releases name the code once more after the time, with or without a title.
    const std::size_t again = find_e_code(text);
    if (again != nowhere) {
        const std::string_view title = kit::trim(text.substr(0, again));
        const auto in_title = [](char c) { return is_word_character(c) || c == '_' || c == '('; };
        if (std::all_of(title.begin(), title.end(), in_title)) text.remove_prefix(again + code_size);
    }
    text.remove_prefix(std::min(text.find_first_not_of("): "), text.size()));
    text = kit::trim(text.substr(0, kit::find_part(text, "[FUNC:")));
    return text.starts_with("Inner Error") || text.starts_with("Internal error!") ? std::string_view() : text;
}

std::string_view without_stock_text(std::string_view text, std::string& storage) {
    std::array starts{Finder(text, "[Error]:"), Finder(text, "Possible Cause:"), Finder(text, "Solution:")};
    const auto next_start = [&](std::size_t at) {
        return std::min({starts[0].from(at), starts[1].from(at), starts[2].from(at)});
    };
    // PyPTO opens its own report of a fault like stock text.
    if (next_start(0) == nowhere || kit::contains(text, ", retcode: ")) return text;

    storage.clear();
    std::array ends{Finder(text, "[PID: "), Finder(text, "TraceBack (most recent call last)")};
    std::size_t code = find_e_code(text);
    for (std::size_t kept = 0; kept != nowhere;) {
        const std::size_t start = next_start(kept);
        // No signature's "any text" crosses a line end.
        storage.append(text.substr(kept, start - kept)).append("\n");
        if (start == nowhere) break;
        if (code < start) code = find_e_code(text, start);
        const std::size_t header = code != nowhere && text[code - 1] == '(' ? code - 1 : code;
        kept = std::min({header, ends[0].from(start), ends[1].from(start)});
    }
    return storage;
}

}  // namespace known_issues
