// Finds many literals at once, at several GB/s, in portable code.
//
// Every literal of n bytes holds a gram of g bytes that starts at a multiple of n - g + 1 in the text. So the
// text is probed only once a stride, in a table of the literals' grams, and compared in full on a hit.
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

    // No literal may be empty. `sample` is text like that to be searched: it lets each literal be probed by
    // its rarest part, and changes only the speed.
    explicit LiteralSet(std::vector<std::string> literals, std::string_view sample = {});

    // Every occurrence, by offset.
    void find(std::string_view text, std::vector<Hit>& hits) const;

private:
    struct Gram {
        std::uint64_t bytes;
        std::uint32_t literal;
        std::uint32_t offset;  // in the literal
        std::uint32_t next;    // in the slot's chain, from 1
    };

    // One pass over the text, at the stride of its shortest literal. Literals of under 4 bytes get their own, as
    // their grams would match all over the text.
    struct Tier {
        std::size_t gram_bytes = 0;
        std::size_t stride = 0;
        std::uint64_t mask = 0;
        std::vector<std::uint8_t> occupied;
        std::vector<std::uint32_t> first;
        std::vector<Gram> grams;
    };

    void add_tier(std::size_t least_bytes, std::size_t most_bytes, std::string_view sample);
    void probe(const Tier& tier, std::string_view text, std::vector<Hit>& hits) const;
    void confirm(const Tier& tier, std::string_view text, std::size_t at, std::vector<Hit>& hits) const;

    std::vector<std::string> literals_;
    std::vector<Tier> tiers_;
};

}  // namespace npudiag::host
