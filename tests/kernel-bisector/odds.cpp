// How often the search is wrong about a flaky fault, for each --confirm, as a Markdown table.
#include <fmt/core.h>

#include <array>
#include <string>

#include "npudiag/kit/text.hpp"
#include "simulation.hpp"

namespace npudiag::bisector {
namespace {

enum class Planted : std::uint8_t { operation, pair, framework };

std::string cell(Planted planted, double miss_chance, unsigned confirm, unsigned searches) {
    unsigned wrong = 0;
    unsigned unanswered = 0;
    for (unsigned seed = 0; seed < searches; ++seed) {
        Simulation simulation(seed, 6, 30);
        simulation.problem.confirm = confirm;
        simulation.miss_chance = miss_chance;
        simulation.faults = {planted == Planted::operation ? ItemList{simulation.any_operation()}
                             : planted == Planted::pair    ? simulation.any_pair()
                                                           : ItemList{}};
        const Answer answer = simulation.solve();
        wrong += simulation.is_wrong(answer) ? 1 : 0;
        unanswered += answer.conclusion == Conclusion::undecided ? 1 : 0;
    }
    return fmt::format("{:.2f} ({:.1f})", 100.0 * wrong / searches, 100.0 * unanswered / searches);
}

void print_table(unsigned searches) {
    constexpr std::array names{"one operation", "two together", "the framework"};
    fmt::print(
        "| fault | shows in | `--confirm` 1 | 2 | 3 | 4 | 5 | 8 |\n| --- | --- | --- | --- | --- | --- | --- | --- "
        "|\n");
    for (const Planted planted : {Planted::operation, Planted::pair, Planted::framework}) {
        for (const int shows_percent : {90, 60, 30}) {
            fmt::print("| {} | {} % |", names.at(static_cast<std::size_t>(planted)), shows_percent);
            for (const unsigned confirm : {1, 2, 3, 4, 5, 8}) {
                fmt::print(" {} |", cell(planted, 1 - (shows_percent / 100.0), confirm, searches));
            }
            fmt::print("\n");
        }
    }
}

}  // namespace
}  // namespace npudiag::bisector

int main(int argc, char** argv) {
    const auto searches = npudiag::kit::parse_unsigned(argc == 2 ? argv[1] : "10000");
    if (searches.value_or(0) == 0) {
        fmt::print(stderr, "usage: bisector-odds [SEARCHES_FOR_EACH_CELL]\n");
        return 2;
    }
    npudiag::bisector::print_table(static_cast<unsigned>(*searches));
}
