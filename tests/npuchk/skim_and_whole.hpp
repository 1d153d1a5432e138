// Reads a text in both ways, as the host would feed it, and compares what the skim claims with the whole reading.
#pragma once

#include <algorithm>
#include <string>

#include "logs/log_parser.hpp"
#include "npudiag/kit/text.hpp"

namespace npudiag::npuchk {

// Nothing if the skim got lost.
inline std::optional<CoreLog> read_as_fed(std::string_view text, Reading reading, std::size_t before_bytes) {
    const std::vector<std::string> literals = LogParser::literals(reading);
    LogParser parser(reading);
    std::uint64_t number = 0;
    for (const std::string_view line : kit::split(text, '\n')) {
        ++number;
        const auto is_held = [&](const std::string& literal) { return kit::contains(line, literal); };
        if (!parser.wants_next_line() && std::ranges::none_of(literals, is_held)) continue;
        const auto offset = static_cast<std::size_t>(line.data() - text.data());
        const std::size_t above = std::min(offset, before_bytes);
        parser.feed({line, number, offset, text.substr(offset - above, above)});
    }
    CoreLog log = parser.finish();
    return parser.is_lost() ? std::nullopt : std::optional(std::move(log));
}

// All that a report takes from an error. Without `details`, only what tells it from others.
inline std::string in_words(const CoreLog& log, const LoggedError& error, bool with_details) {
    Json words = Json::array({error.parsed.error_class, error.count, error.line.line, error.stack_borrowed});
    for (const std::size_t index : error.stack) words.push(log.frames.at(index).key);
    if (!with_details) return words.dump();
    const Buffer buffer = error.buffer.value_or(Buffer());
    for (const Evidence& line : {error.line, error.instruction, buffer.line}) words.push(line.to_json());
    return words
        .push(Json::array({error.parsed.rest, error.intrinsic, error.memory, buffer.size_bytes, error.leaked.count}))
        .dump();
}

struct SkimComparison {
    std::string difference{};
    std::size_t described = 0;
};

inline SkimComparison compare_skim(std::string_view text, std::size_t before_bytes) {
    const std::optional<CoreLog> skimmed = read_as_fed(text, Reading::skim, before_bytes);
    const std::optional<CoreLog> whole = read_as_fed(text, Reading::whole, before_bytes);
    if (!skimmed || !whole) return {};
    if (skimmed->errors.size() != whole->errors.size() || skimmed->complete != whole->complete ||
        skimmed->coverage.not_modelled != whole->coverage.not_modelled ||
        (skimmed->coverage.has_vector_instruction && !whole->coverage.has_vector_instruction))
        return {"the logs differ"};
    SkimComparison result;
    for (std::size_t at = 0; at < whole->errors.size(); ++at) {
        const bool is_described = skimmed->errors[at].is_described;
        const std::string claimed = in_words(*skimmed, skimmed->errors[at], is_described);
        const std::string right = in_words(*whole, whole->errors[at], is_described);
        if (claimed != right) return {std::string(claimed).append(" is not ").append(right)};
        result.described += is_described ? 1 : 0;
    }
    return result;
}

}  // namespace npudiag::npuchk
