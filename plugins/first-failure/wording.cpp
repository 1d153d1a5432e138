#include "wording.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "npudiag/kit/text.hpp"

namespace first_failure {
namespace {

std::string device_and_host(const Member& member) {
    if (!member.device()) return member.host;
    return fmt::format("device {}{}", *member.device(), member.host.empty() ? "" : " of " + member.host);
}

}  // namespace

std::string short_name(const Member& member) {
    if (const Id rank = member.world_rank()) return fmt::format("rank {}", *rank);
    if (!member.process.tag.empty()) return member.process.tag;
    if (member.process.pid) return fmt::format("process {}", *member.process.pid);
    if (member.device()) return device_and_host(member);
    if (!member.device_address.empty()) return "the device at " + member.device_address;
    return member.process.file.empty() ? "a process" : "the process of " + member.process.file;
}

std::string full_name(const Member& member) {
    const std::string name = short_name(member);
    std::vector<std::string> places;
    for (const std::string& place : {device_and_host(member), member.process.machine}) {
        if (!place.empty() && place != name) places.push_back(place);
    }
    return places.empty() ? name : fmt::format("{} ({})", name, kit::join(places, ", "));
}

std::string rank_list(std::vector<std::int64_t> ranks) {
    constexpr std::size_t most_spans = 12;
    std::ranges::sort(ranks);
    std::vector<std::string> spans;
    for (std::size_t begin = 0, end = 0; begin < ranks.size(); begin = end) {
        if (spans.size() == most_spans)
            return fmt::format("{} and {} more", kit::join(spans, ", "), kit::with_commas(ranks.size() - begin));
        for (end = begin + 1; end < ranks.size() && ranks[end] <= ranks[end - 1] + 1;) ++end;
        spans.push_back(ranks[end - 1] == ranks[begin] ? std::to_string(ranks[begin])
                                                       : fmt::format("{}-{}", ranks[begin], ranks[end - 1]));
    }
    return kit::join(spans, ", ");
}

std::string chain_text(const std::vector<const Member*>& chain) {
    constexpr std::size_t kept_each_end = 3;
    std::vector<std::string> names;
    for (std::size_t at = 0; at < chain.size(); ++at) {
        if (chain.size() <= 2 * kept_each_end + 2 || at < kept_each_end || at >= chain.size() - kept_each_end) {
            names.push_back(short_name(*chain[at]));
        } else if (at == kept_each_end) {
            names.push_back(fmt::format("({} more)", kit::with_commas(chain.size() - 2 * kept_each_end)));
        }
    }
    return kit::join(names, " -> ");
}

}  // namespace first_failure
