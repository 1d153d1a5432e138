#include "budget.hpp"

#include <algorithm>
#include <utility>

namespace npudiag::dump {

void choose_within(std::vector<SurveyedDump>& dumps, std::uint64_t limit_bytes) {
    std::vector<SurveyedDump*> by_time;
    by_time.reserve(dumps.size());
    for (SurveyedDump& dump : dumps) by_time.push_back(&dump);
    std::ranges::sort(by_time, {}, [](SurveyedDump* dump) { return std::pair(dump->order, dump); });
    constexpr std::pair<bool, bool> classes[] = {{true, true}, {true, false}, {false, true}, {false, false}};
    for (const auto& [exception, non_finite] : classes) {
        for (SurveyedDump* dump : by_time) {
            if (dump->is_exception != exception) continue;
            for (SurveyedTensor& tensor : dump->tensors) {
                const bool is_non_finite = tensor.statistics && !tensor.statistics->finite();
                if (is_non_finite != non_finite || tensor.result_bytes > limit_bytes) continue;
                tensor.chosen = true;
                limit_bytes -= tensor.result_bytes;
            }
        }
    }
}

}  // namespace npudiag::dump
