#include <cassert>
#include <cstdint>

#include "../reading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string content(data, data + size);
    for (const char* name : {"console.log", "plog/plog-7_1.log"}) {
        const reading::kit::LogQuery query{{"failed"}, [](const auto& message) { return message.followed == 0; }};
        std::uint64_t line = 0;
        for (const reading::Seen& seen : reading::read_all({{name, content}}, query)) {
            assert(seen.place.line >= line);
            line = seen.place.line;
            assert(seen.evidence.offset < size);
            assert(seen.evidence.mark_begin + seen.evidence.mark_size <= seen.evidence.text.size());
            assert(seen.text.find('\n') == std::string::npos);
        }
    }
    return 0;
}
