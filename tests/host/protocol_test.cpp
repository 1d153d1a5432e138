#include "worker/protocol.hpp"

#include <doctest/doctest.h>

#include "npudiag/kit/cursor.hpp"

using namespace npudiag::host;

TEST_CASE("messages arrive whole however the stream is cut, and a cut one never does") {
    const std::vector<std::string> frames{to_frame(FindingMessage{7, "rule", NPUDIAG_NOTE, NPUDIAG_CAUSE, "算子"}),
                                          to_frame(RecordMessage{"kind", "[1]"}),
                                          to_frame(EndMessage{NPUDIAG_NOTHING})};
    const std::string stream = frames[0] + frames[1] + frames[2];
    for (std::size_t cut = 0; cut < stream.size(); ++cut) {
        FrameDecoder decoder;
        std::vector<std::string> seen;
        const auto keep = [&](const Message& message) { seen.push_back(to_frame(message)); };
        decoder.feed(stream.substr(0, cut), keep);
        CHECK(seen.size() < frames.size());
        decoder.feed(stream.substr(cut), keep);
        CHECK(seen == frames);
    }
}

TEST_CASE("a finding that would spoil the report is refused") {
    const auto feed = [](const FindingMessage& finding) {
        FrameDecoder().feed(to_frame(finding), [](const Message&) {});
    };
    CHECK_NOTHROW(feed({.facts = R"({"a":1})"}));
    CHECK_THROWS_AS(feed({.facts = R"({"a":1}, "injected": 1)"}), npudiag::kit::DamagedInput);
    CHECK_THROWS_AS(feed({.evidence = "{}"}), npudiag::kit::DamagedInput);
    CHECK_THROWS_AS(feed({.severity = 9}), npudiag::kit::DamagedInput);
    CHECK_THROWS_AS(feed({.message = "\xff"}), npudiag::kit::DamagedInput);
}
