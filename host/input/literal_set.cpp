#include "input/literal_set.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

namespace npudiag::host {
namespace {

constexpr std::size_t slot_count = 1U << 16U;

std::size_t slot_of(std::uint64_t gram) { return (gram * 0x9e3779b97f4a7c15ULL) >> 48U; }

std::uint64_t load_word(const char* at) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    return word;
}

std::uint64_t gram_at(std::string_view text, std::size_t at, std::uint64_t mask) {
    if (at + 8 <= text.size()) return load_word(text.data() + at) & mask;
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + at, text.size() - at);
    return word & mask;
}

}  // namespace

LiteralSet::LiteralSet(std::vector<std::string> literals, std::string_view sample) : literals_(std::move(literals)) {
    add_tier(4, std::numeric_limits<std::size_t>::max(), sample);
    add_tier(1, 3, sample);
}

void LiteralSet::add_tier(std::size_t least_bytes, std::size_t most_bytes, std::string_view sample) {
    std::vector<std::uint32_t> members;
    std::size_t shortest = most_bytes;
    for (std::uint32_t literal = 0; literal < literals_.size(); ++literal) {
        const std::size_t size = literals_[literal].size();
        if (size < least_bytes || size > most_bytes) continue;
        members.push_back(literal);
        shortest = std::min(shortest, size);
    }
    if (members.empty()) return;

    Tier& tier = tiers_.emplace_back();
    tier.gram_bytes = shortest < 4 ? shortest : std::clamp<std::size_t>((shortest + 1) / 2, 4, 8);
    tier.stride = std::min<std::size_t>(shortest - tier.gram_bytes + 1, 16);
    tier.mask = ~std::uint64_t{0} >> (64 - 8 * tier.gram_bytes);
    tier.occupied.resize(slot_count);
    tier.first.resize(slot_count);

    std::vector<std::uint32_t> seen(slot_count);
    for (std::size_t at = 0; at < sample.size(); ++at) ++seen[slot_of(gram_at(sample, at, tier.mask))];

    for (const std::uint32_t literal : members) {
        const std::string& text = literals_[literal];
        const auto cost_from = [&](std::size_t start) {
            std::uint64_t cost = 0;
            for (std::size_t at = start; at < start + tier.stride; ++at) {
                // Literals that share a gram lengthen its chain, so each also counts.
                const std::size_t slot = slot_of(gram_at(text, at, tier.mask));
                cost += seen[slot] + tier.occupied[slot];
            }
            return cost;
        };
        std::size_t rarest = 0;
        for (std::size_t start = 1; start + tier.stride + tier.gram_bytes - 1 <= text.size(); ++start) {
            if (cost_from(start) < cost_from(rarest)) rarest = start;
        }
        for (std::size_t at = rarest; at < rarest + tier.stride; ++at) {
            const std::uint64_t gram = gram_at(text, at, tier.mask);
            const std::size_t slot = slot_of(gram);
            tier.grams.push_back({gram, literal, static_cast<std::uint32_t>(at), tier.first[slot]});
            tier.first[slot] = static_cast<std::uint32_t>(tier.grams.size());
            tier.occupied[slot] = 1;
        }
    }
}

void LiteralSet::find(std::string_view text, std::vector<Hit>& hits) const {
    hits.clear();
    for (const Tier& tier : tiers_) probe(tier, text, hits);
    std::sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) { return a.offset < b.offset; });
}

void LiteralSet::probe(const Tier& tier, std::string_view text, std::vector<Hit>& hits) const {
    constexpr std::size_t batch = 256;
    const std::uint8_t* const occupied = tier.occupied.data();
    const std::uint64_t mask = tier.mask;
    const std::size_t stride = tier.stride;
    std::array<const char*, batch> candidates{};
    std::size_t at = 0;
    for (; at + batch * stride + 8 <= text.size(); at += batch * stride) {
        // No branch here: a hit only moves the place where the next probe is noted.
        const char* place = text.data() + at;
        const char** found = candidates.data();
#pragma GCC unroll 8
        for (std::size_t step = 0; step < batch; ++step, place += stride) {
            *found = place;
            found += occupied[slot_of(load_word(place) & mask)];
        }
        for (const char** candidate = candidates.data(); candidate != found; ++candidate) {
            confirm(tier, text, static_cast<std::size_t>(*candidate - text.data()), hits);
        }
    }
    for (; at < text.size(); at += stride) {
        if (occupied[slot_of(gram_at(text, at, mask))] != 0) confirm(tier, text, at, hits);
    }
}

void LiteralSet::confirm(const Tier& tier, std::string_view text, std::size_t at, std::vector<Hit>& hits) const {
    const std::uint64_t bytes = gram_at(text, at, tier.mask);
    for (std::uint32_t link = tier.first[slot_of(bytes)]; link != 0; link = tier.grams[link - 1].next) {
        const Gram& gram = tier.grams[link - 1];
        if (gram.bytes == bytes && gram.offset <= at &&
            text.substr(at - gram.offset).starts_with(literals_[gram.literal])) {
            hits.push_back({at - gram.offset, gram.literal});
        }
    }
}

}  // namespace npudiag::host
