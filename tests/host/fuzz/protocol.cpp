#include "worker/protocol.hpp"

#include <cassert>

#include "npudiag/kit/cursor.hpp"

using namespace npudiag::host;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    // Whatever is accepted can be sent again, as the spool of a conclude does.
    const auto send_again = [](const Message& message) {
        const std::string frame = to_frame(message);
        std::string echoed;
        FrameDecoder().feed(frame, [&](const Message& again) { echoed = to_frame(again); });
        assert(echoed == frame);
    };
    try {
        FrameDecoder decoder;
        decoder.feed(bytes.substr(0, size / 2), send_again);
        decoder.feed(bytes.substr(size / 2), send_again);
    } catch (const npudiag::kit::DamagedInput&) {
        return 0;
    }
    return 0;
}
