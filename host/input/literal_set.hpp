// Finds many literals at once, at several GB/s, in portable code.
//
// Every literal of n bytes holds a gram of g bytes that starts at a multiple of n - g + 1 in the text. So the
// text is probed only once a stride, in a table of the literals' grams, and compared in full on a hit. A literal that
// is too short for the stride is lengthened by one byte at an end, in all 256 ways.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace npudiag::host {

class LiteralSet {
public:
    struct Hit {
        std::size_t offset;
        std::uint32_t literal;
    };

    // Shorter ones need a pass of their own over every byte, as their grams would match all over the text.
    static constexpr std::size_t least_fast_bytes = 4;

    // No literal may be empty. `sample` is text like that to be searched: it lets each literal be probed by
    // its rarest part, and changes only the speed.
    explicit LiteralSet(std::vector<std::string> literals, std::string_view sample = {});

    // For so little text, making the tables would take longer than trying each literal.
    static constexpr std::size_t most_short_text_bytes = 16U << 10U;
    static LiteralSet for_short_text(std::vector<std::string> literals);

    // Every occurrence, by offset.
    void find(std::string_view text, std::vector<Hit>& hits) const;
    bool is_ascii_before(std::uint32_t literal) const { return first_not_ascii_ >= literal; }

private:
    struct Gram {
        std::uint64_t bytes;
        std::uint32_t literal;
        std::int32_t offset;  // in the literal; -1 if it starts with the byte before
        // Of the literal.
        std::uint32_t size;
        char first_byte;
        char last_byte;
        // Many literals, such as the codes of a table, can agree in gram, offset and first byte. One look passes them
        // all.
        std::uint32_t end_of_alike = 0;
    };

    // One pass over the text, at one stride.
    struct Tier {
        std::size_t gram_bytes = 0;
        std::size_t stride = 0;
        std::uint64_t mask = 0;
        // Two sieves by different hashes. The first is small enough to stay in the L1 cache.
        std::vector<std::uint8_t> coarse;
        std::vector<std::uint8_t> fine;
        std::vector<Gram> grams;           // by slot
        std::vector<std::uint32_t> first;  // of each slot's grams

        void add(const Gram& gram);
        void sort_grams();
    };

    LiteralSet() = default;
    void take(std::vector<std::string> literals);
    void try_each(std::string_view text, std::vector<Hit>& hits) const;
    void add_tier(std::size_t least_bytes, std::size_t most_bytes, std::string_view sample);
    void add_grams(Tier& tier, std::uint32_t literal, std::vector<std::uint32_t>& seen) const;
    template <class Word, class Stride>
    void probe(const Tier& tier, Stride stride, std::string_view text, std::vector<Hit>& hits) const;
    void confirm(const Tier& tier, std::string_view text, std::size_t at, std::vector<Hit>& hits) const;

    std::vector<std::string> literals_;
    std::uint32_t first_not_ascii_ = UINT32_MAX;
    std::vector<Tier> tiers_;
};

}  // namespace npudiag::host
