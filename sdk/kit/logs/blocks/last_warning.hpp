#pragma once

#include <optional>

#include "fates.hpp"

namespace npudiag::kit::logs {

// Some failures are logged only as warnings. One that ends a console, which shows no error or success, leaves a doubt.
class LastWarning {
public:
    explicit LastWarning(Fates& fates) : fates_(fates) {}

    // A line that is part of no block.
    void see(const Said& line, Sign sign) {
        constexpr int most_lines_after = 6;
        is_settled_ = is_settled_ || sign == Sign::success || sign == Sign::stopping;
        if (is_settled_) return;
        if (auto opened = open_doubtful_line(line)) {
            if (!warning_) warning_ = std::move(opened->block);
            // A plain line counts only where it is all but the whole paste.
            lines_after_ = line.level == LogLevel::warning ? 0 : most_lines_after - 1;
        } else if (sign == Sign::progress || sign == Sign::end_of_cell ||
                   (sign != Sign::filler && ++lines_after_ > most_lines_after)) {
            warning_.reset();
        }
    }

    // A block has opened, or lines were skipped.
    void forget() { warning_.reset(); }

    void end_log() {
        if (warning_ && !is_settled_)
            fates_.give({.id = fates_.new_id(), .fate = Fate::unclear, .blocks = {std::move(*warning_)}});
        warning_.reset();
        is_settled_ = false;
    }

private:
    Fates& fates_;
    std::optional<Block> warning_;  // the first of the last ones
    int lines_after_ = 0;
    bool is_settled_ = false;
};

}  // namespace npudiag::kit::logs
