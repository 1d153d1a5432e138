#include <cassert>

#include "hccl_lines.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "report.hpp"

using namespace first_failure;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    HcclLines lines;
    const kit::Speakers speakers =
        kit::read_logs({{"a.log", std::string(reinterpret_cast<const char*>(data), size)}}, HcclLines::query(),
                       [&](const kit::Message& message) { lines.read(message); });
    ClusterBuilder cluster;
    for (const Observation& observation : lines.finish(speakers)) {
        const std::string stored = observation.to_json().dump();
        cluster.add(Observation::from_json(kit::parse_json(stored), ""));
    }
    const Diagnosis diagnosis = diagnose(cluster.finish());
    assert(!diagnosis.finding || (!diagnosis.finding->message.empty() && !diagnosis.finding->evidence.empty()));
    return 0;
}
