// Tables and charts for Finding::visuals. They are data: each report format draws them in its own way.
// C++17, header only.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "npudiag/json.hpp"

namespace npudiag::visuals {

// What a colour stands for; reports also say it in words or shapes.
enum class Tone : std::uint8_t { neutral, good, warning, bad };

inline const char* tone_name(Tone tone) {
    return tone == Tone::good ? "good" : tone == Tone::warning ? "warning" : tone == Tone::bad ? "bad" : "neutral";
}

// Each row is an array of strings and numbers.
inline Json table(const std::string& title, const std::vector<std::string>& columns, const std::vector<Json>& rows) {
    return Json::object({{"type", "table"}, {"title", title}, {"columns", columns}, {"rows", rows}});
}

struct Bar {
    std::string label{};
    double value = 0;
    Tone tone = Tone::neutral;
};

inline Json bars(const std::string& title, const std::string& unit, const std::vector<Bar>& items) {
    Json list = Json::array();
    for (const Bar& bar : items) {
        list.push(Json::object({{"label", bar.label}, {"value", bar.value}, {"tone", tone_name(bar.tone)}}));
    }
    return Json::object({{"type", "bars"}, {"title", title}, {"unit", unit}, {"items", std::move(list)}});
}

// Counts in bins of equal width from `low` to `high`, along an axis such as "value" or "flat index".
inline Json histogram(const std::string& title, const std::string& axis, double low, double high,
                      const std::vector<std::uint64_t>& counts, Tone tone = Tone::neutral) {
    return Json::object({{"type", "histogram"},
                         {"title", title},
                         {"axis", axis},
                         {"low", low},
                         {"high", high},
                         {"counts", counts},
                         {"tone", tone_name(tone)}});
}

struct Range {
    std::string label{};
    double begin = 0;
    double end = 0;
    Tone tone = Tone::neutral;
    std::string text{};
};

// One span to a row on a shared axis, such as the suspects left after each step of a search.
inline Json ranges(const std::string& title, const std::string& axis, const std::vector<Range>& items) {
    Json list = Json::array();
    for (const Range& range : items) {
        list.push(Json::object({{"label", range.label},
                                {"begin", range.begin},
                                {"end", range.end},
                                {"tone", tone_name(range.tone)},
                                {"text", range.text}}));
    }
    return Json::object({{"type", "ranges"}, {"title", title}, {"axis", axis}, {"items", std::move(list)}});
}

struct Cell {
    std::string group{};
    std::string label{};
    std::string state{};  // a word or two; the legend lists each once
    Tone tone = Tone::neutral;
};

// Many small cells, in one row for each group, such as the ranks of each machine.
inline Json grid(const std::string& title, const std::vector<Cell>& items) {
    Json list = Json::array();
    for (const Cell& cell : items) {
        list.push(Json::object(
            {{"group", cell.group}, {"label", cell.label}, {"state", cell.state}, {"tone", tone_name(cell.tone)}}));
    }
    return Json::object({{"type", "grid"}, {"title", title}, {"items", std::move(list)}});
}

}  // namespace npudiag::visuals
