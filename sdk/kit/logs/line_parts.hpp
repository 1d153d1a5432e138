// Container runtimes and srun store a long line in parts, each on a line of their log.
#pragma once

#include <optional>
#include <string_view>

#include "npudiag/kit/log_line.hpp"
#include "take.hpp"

namespace npudiag::kit::logs {

struct LinePart {
    bool goes_on = false;  // in the next part of the same stream
    std::string_view stream{};
    std::string_view payload{};  // as it is stored
    std::size_t tail_bytes = 0;  // what follows the payload
};

// Docker cuts at 16 KiB, and only the last part has the line's end. Log shippers drop that from short lines too.
inline std::optional<LinePart> docker_part(std::string_view line) {
    constexpr std::size_t cut_bytes = 16U << 10U;
    const std::size_t end = take(line, R"({"log":")") ? line.rfind(R"(","stream":")") : npos;
    if (end == npos) return std::nullopt;
    const std::string_view payload = line.substr(0, end);
    const bool has_line_end = payload.ends_with('n') && (end - payload.find_last_not_of('\\', end - 2)) % 2 == 1;
    const bool goes_on = payload.size() >= cut_bytes && !has_line_end;
    return LinePart{goes_on, line.substr(end).starts_with(R"(","stream":"stderr)") ? "stderr" : "", payload,
                    line.size() - end};
}

// Whether Docker cut the line above. Only a progress bar's line may go on with an error: any other that is this long,
// and whose start held no literal, is data, such as a prompt.
inline bool goes_on_with_data(const Line& line) {
    if (!line.text.starts_with(R"({"log":")")) return false;
    std::string_view above = line.before;
    const std::size_t end = above.rfind(R"(","stream":")");
    if (end == npos) return false;
    constexpr std::size_t least_seen_bytes = 2048;
    above = above.substr(0, end);
    return above.size() > least_seen_bytes && !contains(above, "\n") && !above.ends_with("\\n") &&
           !contains(above, "\\r");
}

// `srun --label` ends a line after 1,024 bytes, and labels the rest anew.
inline std::optional<LinePart> srun_part(std::string_view line) {
    constexpr std::size_t cut_bytes = 1024;
    take_while(line, [](char c) { return c == ' '; });
    const std::string_view task = take_while(line, is_digit);
    if (task.empty() || !take(line, ": ")) return std::nullopt;
    return LinePart{line.size() == cut_bytes, task, line};
}

inline std::optional<LinePart> line_part(std::string_view line) {
    if (const std::optional<CriLine> cri = parse_cri_line(line))
        return LinePart{cri->partial, line.substr(line.find(" std"), std::size(" stderr") - 1), cri->payload};
    return line.starts_with('{') ? docker_part(line) : srun_part(line);
}

}  // namespace npudiag::kit::logs
