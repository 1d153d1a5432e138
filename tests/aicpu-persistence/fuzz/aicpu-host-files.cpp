// The input is the host's files and a device's side files, with "====" between them. None may cost a row.
#include <array>
#include <cassert>

#include "../memory_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    constexpr std::array names{"host/data/unaging.additional.hash_dic.slice_0",
                               "host/data/unaging.additional.type_info_dic.slice_0",
                               "host/data/aging.compact.task_track.slice_0",
                               "host/data/aging.api_event.data.slice_0",
                               "host/data/unaging.compact.expand_stream_spec.slice_0",
                               "host/info.json",
                               "host/host_start.log",
                               "device_0/info.json.0",
                               "device_0/host_start.log.0",
                               "device_0/dev_start.log.0",
                               "device_0/start_info.0",
                               "device_0/data/aicpu.data.0.slice_0.done"};
    constexpr std::string_view between = "====";
    if (size > 1U << 16U) return 0;
    aicpu::testing::MemoryInput input(61);
    std::string_view rest(reinterpret_cast<const char*>(data), size);
    for (const char* name : names) {
        const std::string_view content = rest.substr(0, rest.find(between));
        input.add(name, content);
        rest.remove_prefix(std::min(rest.size(), content.size() + between.size()));
    }
    input.add("device_0/data/aicpu.data.0.slice_0", aicpu::testing::node_record(0) + aicpu::testing::node_record(1));
    const auto imported = input.import();
    assert(imported.rows.size() == 2);
    assert(imported.bytes_accounted() == 512);
    assert(imported.result.summary.task_time_us > 0);
    return 0;
}
