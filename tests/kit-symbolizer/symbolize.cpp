// Prints what the symbolizer makes of a file, as JSON, for the addresses (in hex) on standard input.
#include <iostream>

#include "npudiag/kit/source_finder.hpp"  // only to see that it is C++17
#include "npudiag/kit/symbolizer.hpp"

int main(int argc, char** argv) {
    using namespace npudiag;
    if (argc != 2) return 2;
    kit::Symbolizer file = kit::Symbolizer::open(argv[1]);
    Json chains = Json::array();
    for (std::uint64_t address = 0; std::cin >> std::hex >> address;) {
        Json chain = Json::array();
        for (const Frame& frame : file.frames_at(address)) {
            chain.push(frame.to_json().set("qualified", kit::qualified_name(frame.function)));
        }
        chains.push(std::move(chain));
    }
    Json functions = Json::array();
    for (const kit::Symbol& symbol : file.symbols()) {
        if (symbol.is_function) functions.push(Json::array({symbol.name, symbol.address, symbol.size_bytes}));
    }
    std::cout << Json::object({{"problem", file.problem()}, {"functions", functions}, {"chains", chains}}).dump();
    return 0;
}
