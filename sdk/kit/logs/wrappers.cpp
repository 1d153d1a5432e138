// The prefixes that launchers, loggers and CI systems put before a line. Each take_* function knows one form.
#include <array>

#include "npudiag/kit/log_line.hpp"
#include "origins.hpp"
#include "quotation.hpp"
#include "take.hpp"

namespace npudiag::kit {

using namespace logs;

namespace {

constexpr std::size_t longest_wrapper = 160;

// What stands between `open` and the next `close`, which are taken too.
std::optional<std::string_view> take_enclosed(std::string_view& text, char open, char close) {
    if (!text.starts_with(open)) return std::nullopt;
    const std::size_t end = text.substr(0, longest_wrapper).find(close);
    if (end == npos) return std::nullopt;
    const std::string_view inside = text.substr(1, end - 1);
    text.remove_prefix(end + 1);
    return inside;
}

LogLevel take_level(std::string_view& text) {
    if (take(text, "ERROR") || take(text, "CRITICAL")) return LogLevel::error;
    if (take(text, "WARNING")) return LogLevel::warning;
    return take(text, "INFO") ? LogLevel::info : take(text, "DEBUG") ? LogLevel::debug : LogLevel::none;
}

// 2026-05-12T01:18:41.3100000Z, 2024-10-21 10:42:00,218
bool take_clock(std::string_view& text) {
    if (!take_shape(text, "0000-00-00T00:00:00") && !take_shape(text, "0000-00-00 00:00:00")) return false;
    if (take(text, ".") || take(text, ",")) take_while(text, is_digit);
    if (!take(text, "Z") && !take_shape(text, "+00:00")) take_shape(text, "-00:00");
    return true;
}

// [W914 11:34:43.452457787 compiler_depend.ts:57], [W compiler_depend.ts:57]
bool take_torch_logger(std::string_view& text, Unwrapped& out) {
    std::optional<std::string_view> inside = take_enclosed(text, '[', ']');
    const bool is_error = inside && inside->starts_with('E');
    if (!inside || !(take(*inside, "W") || take(*inside, "E") || take(*inside, "I"))) return false;
    take_while(*inside, is_digit);
    if (!take(*inside, " ") || !contains(*inside, ":")) return false;
    out.level = is_error ? LogLevel::error : LogLevel::warning;
    out.tag.opens_block = out.tag.name.starts_with("rank");
    return true;
}

// [rank3]: of torch, [default3]: of torchrun --tee, [1,3]<stderr>: of mpirun
bool take_rank(std::string_view& text, Unwrapped& out) {
    const std::optional<std::string_view> name = take_enclosed(text, '[', ']');
    if (!name) return false;
    std::string_view rest = *name;
    const bool is_world_rank =
        take(rest, "rank") || (take_shape(rest, "0,") && (take(text, "<stdout>") || take(text, "<stderr>")));
    if (!is_world_rank && !take(rest, "default")) return false;
    const std::optional<std::int64_t> number = take_id(rest);
    if (!number || !rest.empty() || !take(text, ":")) return false;
    out.tag.name = *name;
    if (is_world_rank) out.tag.rank = number;
    return true;
}

// (Worker_TP2 pid=1456), (VllmWorker rank=0 pid=9), (train pid=8, ip=192.0.2.2)
bool take_named_pid(std::string_view& text, Unwrapped& out) {
    const std::optional<std::string_view> name = take_enclosed(text, '(', ')');
    const std::optional<std::int64_t> pid = name ? id_after(*name, "pid=") : std::nullopt;
    if (!pid) return false;
    out.tag.name = *name;
    out.tag.pid = pid;
    if (const auto rank = id_after(*name, " rank=")) out.tag.rank = rank;
    return true;
}

// ERROR 09-17 05:36:01 [multiproc_executor.py:654]
bool take_vllm_logger(std::string_view& text, Unwrapped& out) {
    const LogLevel level = take_level(text);
    if (level == LogLevel::none || !take_shape(text, " 00-00 00:00:00")) return false;
    out.level = level;
    if (take(text, ".")) take_while(text, is_digit);
    // Older releases print no opening bracket.
    const std::size_t close = text.substr(0, longest_wrapper).find(']');
    if (close != npos && contains(text.substr(0, close), ".py:")) text.remove_prefix(close + 1);
    return true;
}

// [2025-09-18 10:09:52 TP1] of sglang, or a clock alone in brackets
bool take_bracketed_clock(std::string_view& text, Unwrapped& out) {
    std::optional<std::string_view> inside = take_enclosed(text, '[', ']');
    if (!inside || !take_clock(*inside)) return false;
    const std::string_view name = trim(*inside);
    if (contains(name, "TP") || contains(name, "DP") || contains(name, "PP")) out.tag.name = name;
    out.is_stamped = true;
    return true;
}

// ` stdout F` of Kubernetes; gives whether it is `P` instead. Its format allows further tags, as in `F:x`.
std::optional<bool> take_cri_tags(std::string_view& text) {
    std::string_view rest = text;
    if (!take(rest, " stdout ") && !take(rest, " stderr ")) return std::nullopt;
    const bool partial = take(rest, "P");
    if (!partial && !take(rest, "F")) return std::nullopt;
    if (take(rest, ":")) take_while(rest, [](char c) { return c != ' '; });
    text = rest;
    return partial;
}

// A clock, and what Kubernetes or Python's logging puts after it: `stdout F`, `- lmdeploy - ERROR -`
bool take_stamp(std::string_view& text, Unwrapped& out) {
    if (!take_clock(text)) return false;
    if (take_cri_tags(text).has_value()) return true;
    out.is_stamped = text.starts_with(" - ") || text.starts_with(" | ");
    std::string_view rest = text;
    if (take(rest, " - ")) {
        take_while(rest, [](char c) { return c != ' '; });
        const LogLevel level = take(rest, " - ") ? take_level(rest) : LogLevel::none;
        if (level == LogLevel::none || !take(rest, " -")) return true;
        out.level = level;
        text = rest;
    }
    return true;
}

bool take_program_prefix(std::string_view& text, Unwrapped& /*out*/) {
    return take(text, "> ") || take(text, "CANN error:") || take(text, "[ERROR] RecentErrMsg:") ||
           take(text, "detail:") || take(text, raised_quotation_start) || take(text, "\xef\xbb\xbf");
}

bool take_wrapper(std::string_view& text, Unwrapped& out) {
    static constexpr std::array forms{take_named_pid,       take_rank,  take_torch_logger,  take_vllm_logger,
                                      take_bracketed_clock, take_stamp, take_program_prefix};
    for (const auto form : forms) {
        std::string_view rest = text;
        if (form(rest, out)) {
            text = rest;
            return true;
        }
    }
    return false;
}

// Ray adds a long hint after the first such suffix.
std::uint64_t cut_ray_suffix(std::string_view& text) {
    constexpr std::string_view marker = "[repeated ";
    if (!text.ends_with(']') && !text.ends_with(')')) return 0;
    const std::size_t at = find_part(text, marker);
    if (at == npos) return 0;
    std::string_view rest = text.substr(at + marker.size());
    const std::optional<std::int64_t> copies = take_id(rest);
    if (!copies || !rest.starts_with("x across cluster]")) return 0;
    text = trim(text.substr(0, at));
    return static_cast<std::uint64_t>(*copies);
}

}  // namespace

Unwrapped unwrap(std::string_view piece) {
    Unwrapped out;
    out.tag.origin = take_origin(piece);
    do {
        out.indented = take_while(piece, [](char c) { return c == ' ' || c == '\t'; }).size() > 1;
    } while (take_wrapper(piece, out));
    out.text = trim(piece);
    out.lost_copies = cut_ray_suffix(out.text);
    return out;
}

std::optional<CriLine> parse_cri_line(std::string_view line) {
    take(line, "\xef\xbb\xbf");
    const std::optional<bool> partial = take_clock(line) ? take_cri_tags(line) : std::nullopt;
    if (!partial.has_value()) return std::nullopt;
    take(line, " ");
    return CriLine{*partial, line};
}

}  // namespace npudiag::kit
