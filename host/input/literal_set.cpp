#include "input/literal_set.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstring>
#include <limits>
#include <numeric>
#include <span>
#include <tuple>
#include <type_traits>

namespace npudiag::host {
namespace {

constexpr unsigned coarse_bits = 17;
constexpr unsigned fine_bits = 16;
constexpr unsigned chain_bits = 14;
constexpr std::size_t short_gram_bytes = sizeof(std::uint32_t);
// That of error codes. As a constant, it saves each probe a load.
constexpr std::size_t usual_stride = 4;

std::size_t coarse_slot(std::uint32_t gram) { return (gram * 0x9e3779b1U) >> (32 - coarse_bits); }
std::size_t coarse_slot(std::uint64_t gram) { return (gram * 0xff51afd7ed558ccdULL) >> (64 - coarse_bits); }
std::size_t fine_slot(std::uint64_t gram) { return (gram * 0x9e3779b97f4a7c15ULL) >> (64 - fine_bits); }
std::size_t chain_slot(std::uint64_t gram) { return fine_slot(gram) >> (fine_bits - chain_bits); }

template <class Word>
Word load_gram(const char* at, std::uint64_t mask) {
    Word word = 0;
    std::memcpy(&word, at, sizeof word);
    if constexpr (sizeof word > short_gram_bytes) word &= mask;
    return word;
}

std::uint64_t gram_at(std::string_view text, std::size_t at, std::uint64_t mask) {
    if (at + 8 <= text.size()) return load_gram<std::uint64_t>(text.data() + at, mask);
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + at, text.size() - at);
    return word & mask;
}

// Up to 4, as far as the lengthened literals do not fill the sieves.
std::size_t stride_with_lengthening(const std::vector<std::size_t>& sizes, std::size_t shortest) {
    constexpr std::size_t most_added_bytes = 24;
    for (std::size_t stride = std::min<std::size_t>(shortest - 1, 4);; --stride) {
        const std::size_t needed = stride + short_gram_bytes - 1;
        std::size_t added = 0;
        for (const std::size_t size : sizes) added += needed - std::min(needed, size);
        if (added <= most_added_bytes) return stride;
    }
}

}  // namespace

LiteralSet::LiteralSet(std::vector<std::string> literals, std::string_view sample) {
    take(std::move(literals));
    add_tier(least_fast_bytes, std::numeric_limits<std::size_t>::max(), sample);
    add_tier(1, least_fast_bytes - 1, sample);
}

LiteralSet LiteralSet::for_short_text(std::vector<std::string> literals) {
    LiteralSet set;
    set.take(std::move(literals));
    return set;
}

void LiteralSet::take(std::vector<std::string> literals) {
    literals_ = std::move(literals);
    const auto is_ascii = [](const std::string& literal) {
        return std::ranges::all_of(literal, [](unsigned char byte) { return byte < 0x80; });
    };
    if (const auto found = std::ranges::find_if_not(literals_, is_ascii); found != literals_.end())
        first_not_ascii_ = static_cast<std::uint32_t>(found - literals_.begin());
}

// Most literals have a pair of bytes that the text lacks.
void LiteralSet::try_each(std::string_view text, std::vector<Hit>& hits) const {
    const auto pair_at = [](std::string_view bytes, std::size_t at) { return load_gram<std::uint16_t>(&bytes[at], 0); };
    std::bitset<1U << 16U> pairs;
    for (std::size_t at = 0; at + 1 < text.size(); ++at) pairs[pair_at(text, at)] = true;
    for (std::uint32_t literal = 0; literal < literals_.size(); ++literal) {
        const std::string& words = literals_[literal];
        std::size_t known = 1;
        while (known < words.size() && pairs[pair_at(words, known - 1)]) ++known;
        if (known < words.size()) continue;
        for (std::size_t at = text.find(words); at != std::string_view::npos; at = text.find(words, at + 1))
            hits.push_back({at, literal});
    }
}

void LiteralSet::Tier::sort_grams() {
    const auto key = [](const Gram& gram) {
        return std::tuple(chain_slot(gram.bytes), gram.bytes, gram.offset, gram.first_byte);
    };
    std::ranges::sort(grams, {}, key);
    first.resize((1U << chain_bits) + 1);
    for (auto end = static_cast<std::uint32_t>(grams.size()); end > 0; --end) {
        Gram& gram = grams[end - 1];
        gram.end_of_alike = end < grams.size() && key(grams[end]) == key(gram) ? grams[end].end_of_alike : end;
        ++first[chain_slot(gram.bytes) + 1];
    }
    std::partial_sum(first.begin(), first.end(), first.begin());
}

void LiteralSet::Tier::add(const Gram& gram) {
    const std::uint64_t bytes = gram.bytes;
    grams.push_back(gram);
    coarse[gram_bytes == short_gram_bytes ? coarse_slot(static_cast<std::uint32_t>(bytes)) : coarse_slot(bytes)] = 1;
    fine[fine_slot(bytes)] = 1;
}

void LiteralSet::add_tier(std::size_t least_bytes, std::size_t most_bytes, std::string_view sample) {
    std::vector<std::uint32_t> members;
    std::vector<std::size_t> sizes;
    for (std::uint32_t literal = 0; literal < literals_.size(); ++literal) {
        const std::size_t size = literals_[literal].size();
        if (size < least_bytes || size > most_bytes) continue;
        members.push_back(literal);
        sizes.push_back(size);
    }
    if (members.empty()) return;

    const std::size_t shortest = std::ranges::min(sizes);
    Tier& tier = tiers_.emplace_back();
    tier.gram_bytes = shortest < 4 ? shortest : std::clamp<std::size_t>((shortest + 1) / 2, 4, 8);
    tier.stride = std::min<std::size_t>(shortest - tier.gram_bytes + 1, 16);
    if (tier.gram_bytes == short_gram_bytes && tier.stride < 4) tier.stride = stride_with_lengthening(sizes, shortest);
    tier.mask = ~std::uint64_t{0} >> (64 - 8 * tier.gram_bytes);
    tier.coarse.resize(1U << coarse_bits);
    tier.fine.resize(1U << fine_bits);

    std::vector<std::uint32_t> seen(sample.empty() ? 0 : 1U << fine_bits);
    for (std::size_t at = 0; at < sample.size(); ++at) ++seen[fine_slot(gram_at(sample, at, tier.mask))];
    for (const std::uint32_t literal : members) add_grams(tier, literal, seen);
    tier.sort_grams();
}

void LiteralSet::add_grams(Tier& tier, std::uint32_t literal, std::vector<std::uint32_t>& seen) const {
    const std::string& text = literals_[literal];
    const std::size_t whole_grams = text.size() - tier.gram_bytes + 1;
    const std::size_t taken = std::min(whole_grams, tier.stride);
    const auto cost_at = [&](std::size_t at) -> std::uint64_t {
        // Literals that share a gram lengthen its chain, so each also counts.
        const std::size_t slot = fine_slot(gram_at(text, at, tier.mask));
        return (seen.empty() ? 0 : seen[slot]) + tier.fine[slot];
    };
    std::uint64_t cost = 0;
    std::uint64_t least_cost = UINT64_MAX;
    std::size_t rarest = 0;
    for (std::size_t end = 1; end <= whole_grams && least_cost > 0; ++end) {
        cost += cost_at(end - 1);
        if (end < taken) continue;
        if (cost < least_cost) rarest = end - taken;
        least_cost = std::min(least_cost, cost);
        cost -= cost_at(end - taken);
    }
    const auto add = [&](std::uint64_t bytes, std::size_t offset) {
        tier.add({bytes, literal, static_cast<std::int32_t>(offset), static_cast<std::uint32_t>(text.size()),
                  text.front(), text.back()});
    };
    for (std::size_t at = rarest; at < rarest + taken; ++at) add(gram_at(text, at, tier.mask), at);

    for (std::uint64_t byte = 0; byte < 256 && taken < tier.stride; ++byte) {
        add(gram_at(text, whole_grams, tier.mask) | (byte << 24U), taken);
        if (taken + 1 < tier.stride) add(((gram_at(text, 0, tier.mask) << 8U) & tier.mask) | byte, SIZE_MAX);
    }
}

void LiteralSet::find(std::string_view text, std::vector<Hit>& hits) const {
    hits.clear();
    if (tiers_.empty()) try_each(text, hits);
    for (const Tier& tier : tiers_) {
        if (tier.gram_bytes != short_gram_bytes) {
            probe<std::uint64_t>(tier, tier.stride, text, hits);
        } else if (tier.stride == usual_stride) {
            probe<std::uint32_t>(tier, std::integral_constant<std::size_t, usual_stride>(), text, hits);
        } else {
            probe<std::uint32_t>(tier, tier.stride, text, hits);
        }
    }
    const auto by_offset = [](const Hit& a, const Hit& b) { return a.offset < b.offset; };
    if (tiers_.size() != 1) std::ranges::sort(hits, by_offset);
    // One pass leaves them in order but for neighbours.
    for (auto hit = hits.begin(); hit != hits.end(); ++hit) {
        for (auto at = hit; at != hits.begin() && by_offset(*at, *(at - 1)); --at) std::iter_swap(at, at - 1);
    }
}

template <class Word, class Stride>
void LiteralSet::probe(const Tier& tier, Stride stride, std::string_view text, std::vector<Hit>& hits) const {
    constexpr std::size_t row_probes = 32;
    constexpr std::size_t batch_rows = 32;
    const std::uint8_t* const coarse = tier.coarse.data();
    const std::uint8_t* const fine = tier.fine.data();
    const std::uint64_t mask = tier.mask;
    struct Row {
        const char* start;
        std::uint32_t passed;  // a bit for each probe, the first the lowest
    };
    std::array<Row, batch_rows> rows{};
    std::array<const char*, batch_rows * row_probes> candidates;
    std::size_t at = 0;
    // What passes a sieve cannot be predicted, so there is no branch on it: all is written, and kept only if it passes.
    while (at + (batch_rows * row_probes * stride) + 8 <= text.size()) {
        std::size_t row_count = 0;
        for (std::size_t row = 0; row < batch_rows; ++row, at += row_probes * stride) {
            const char* place = text.data() + at + (row_probes * stride);
            std::uint32_t passed = 0;
#pragma GCC unroll 32
            for (std::size_t step = 0; step < row_probes; ++step) {
                place -= stride;
                passed = (2 * passed) + coarse[coarse_slot(load_gram<Word>(place, mask))];
            }
            rows[row_count] = {place, passed};
            row_count += passed != 0 ? 1 : 0;
        }
        std::size_t count = 0;
        for (auto [start, passed] : std::span(rows).first(row_count)) {
            for (; passed != 0; passed &= passed - 1) {
                const auto step = static_cast<std::size_t>(std::countr_zero(passed));
                const char* const place = candidates[count] = start + (step * stride);
                count += fine[fine_slot(load_gram<Word>(place, mask))];
            }
        }
        for (const char* place : std::span(candidates).first(count))
            confirm(tier, text, static_cast<std::size_t>(place - text.data()), hits);
    }
    for (; at < text.size(); at += stride) {
        if (fine[fine_slot(gram_at(text, at, mask))] != 0) confirm(tier, text, at, hits);
    }
}

void LiteralSet::confirm(const Tier& tier, std::string_view text, std::size_t at, std::vector<Hit>& hits) const {
    const std::uint64_t bytes = gram_at(text, at, tier.mask);
    const std::size_t slot = chain_slot(bytes);
    for (std::uint32_t next = tier.first[slot]; next < tier.first[slot + 1];) {
        const Gram& gram = tier.grams[next++];
        // Past the text's end if the literal would start before the text.
        const std::size_t start = at - static_cast<std::size_t>(gram.offset);
        if (gram.bytes != bytes || start >= text.size() || text[start] != gram.first_byte) {
            next = gram.end_of_alike;
            continue;
        }
        // Most others fail at the end, which spares them a call of memcmp.
        if (gram.size > text.size() - start || text[start + gram.size - 1] != gram.last_byte) continue;
        if (std::memcmp(text.data() + start, literals_[gram.literal].data(), gram.size) == 0)
            hits.push_back({start, gram.literal});
    }
}

}  // namespace npudiag::host
