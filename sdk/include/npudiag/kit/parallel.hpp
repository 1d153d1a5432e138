// Work on many threads with the result of one. Link npudiag::kit.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace npudiag::kit {

// Calls work(i) for each i below `count` on up to `jobs` threads, and finish(i) in order of i, one call at a
// time. At most `window` items are begun and not finished. The first exception stops it, and is thrown again.
void run_in_order(std::size_t count, unsigned jobs, std::size_t window, const std::function<void(std::size_t)>& work,
                  const std::function<void(std::size_t)>& finish);

// The same with results: consume(i, produce(i)), in order of i.
template <class Produce, class Consume>
void map_in_order(std::size_t count, unsigned jobs, Produce produce, Consume consume) {
    const std::size_t window = (std::size_t{jobs} * 8) + 1;
    std::vector<std::optional<std::invoke_result_t<Produce, std::size_t>>> slots(window);
    run_in_order(
        count, jobs, window, [&](std::size_t index) { slots[index % window].emplace(produce(index)); },
        [&](std::size_t index) {
            auto& slot = slots[index % window];
            if (slot) consume(index, std::move(*slot));
            slot.reset();
        });
}

}  // namespace npudiag::kit
