#include "stragglers.hpp"

#include <algorithm>

namespace aicpu {
namespace {

void keep_worst(std::vector<OperatorExcess>& worst, const std::string& name, OperatorExcess candidate) {
    constexpr std::size_t most_kept = 3;
    const auto place = std::ranges::find_if(
        worst, [&](const OperatorExcess& kept) { return candidate.excess_us() > kept.excess_us(); });
    if (candidate.excess_us() <= 0 || (place == worst.end() && worst.size() == most_kept)) return;
    candidate.name = name;
    worst.insert(place, std::move(candidate));
    if (worst.size() > most_kept) worst.pop_back();
}

}  // namespace

void PeerComparison::add_device(const std::vector<OperatorTime>& groups) {
    for (const OperatorTime& group : groups) {
        const TextId name = names_.add(group.name);
        shares_.resize(names_.size());
        if (group.calls != 0) shares_[name].push_back({devices_, group.calls, group.total_us});
    }
    ++devices_;
}

std::vector<Comparison> PeerComparison::compare() {
    // In order of name, so that rounding does not depend on which machine was read first.
    std::vector<TextId> order;
    for (TextId name = 0; name < shares_.size(); ++name) {
        if (shares_[name].size() > 1) order.push_back(name);
    }
    std::ranges::sort(order, [&](TextId a, TextId b) { return names_[a] < names_[b]; });

    std::vector<Comparison> comparisons(devices_);
    for (const TextId name : order) {
        std::vector<Share>& shares = shares_[name];
        // One sort serves every device: leaving one out shifts the middle by at most one place.
        std::ranges::sort(shares, {}, &Share::mean_us);
        const std::size_t others = shares.size() - 1;
        for (std::size_t own = 0; own < shares.size(); ++own) {
            const auto other = [&](std::size_t rank) { return shares[rank < own ? rank : rank + 1].mean_us(); };
            const double median_us = (other((others - 1) / 2) + other(others / 2)) / 2;
            const Share& share = shares[own];
            Comparison& comparison = comparisons[share.device];
            comparison.rows += share.calls;
            comparison.total_us += share.total_us;
            comparison.expected_us += static_cast<double>(share.calls) * median_us;
            keep_worst(comparison.worst, names_[name], {{}, share.calls, share.mean_us(), median_us});
        }
    }
    return comparisons;
}

}  // namespace aicpu
