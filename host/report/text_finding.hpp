// One finding as text, in as much detail as there is room for.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "report/run_view.hpp"
#include "report/text_quotes.hpp"

namespace npudiag::host {

struct Depth {
    QuoteLimits quotes;
    std::size_t frames;
    std::size_t snippet_reach;
    std::size_t details;
    std::size_t visuals;
    std::size_t visual_rows;
    std::size_t paragraph_lines;
};

constexpr Depth whole_depth{{unlimited, 40}, unlimited, unlimited, unlimited, unlimited, unlimited, unlimited};
// From generous to terse. Pictures give way first, as the words say what they show.
constexpr std::array<Depth, 5> screen_depths{{{{6, 3}, 6, 2, 20, 3, 10, 8},
                                              {{4, 3}, 4, 2, 16, 2, 5, 6},
                                              {{3, 2}, 3, 1, 12, 1, 4, 5},
                                              {{2, 2}, 2, 1, 10, 0, 0, 4},
                                              {{1, 2}, 1, 0, 6, 0, 0, 4}}};

// A finding with what it is linked to.
struct Story {
    Story(RunView& run, const RankedFinding& stored);

    ShownFinding finding;
    Consequences consequences;
    std::string cause;  // the tag and message of the finding that it follows
};

struct FindingText {
    TextBlock block;
    std::vector<const Evidence*> quoted;
};

// What stands under the headline: evidence, stack, details, pictures and consequences; not the advice.
FindingText finding_body(const Terminal& terminal, const Story& story, const Depth& depth, const QuotedLines& quoted);
FindingText finding_in_full(const Terminal& terminal, const Story& story, const Depth& depth,
                            const QuotedLines& quoted);
// Only the headline.
TextBlock finding_in_brief(const Terminal& terminal, const Story& story, std::size_t most_lines);

}  // namespace npudiag::host
