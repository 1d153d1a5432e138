// The debug information of one file: an address to its inline chain.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "dwarf_unit.hpp"
#include "elf_file.hpp"

namespace npudiag::kit {

// Throws NoDebugInfo, from the constructor or when a unit is first read.
class DwarfReader {
public:
    DwarfReader(const ElfFile& file, IsDropped is_dropped);

    // Innermost first; empty if no unit covers the address. The last frame has no name if only lines are known.
    std::vector<Frame> frames_at(std::uint64_t address);

private:
    struct UnitRange {
        AddressRange range;
        Dwarf_Die unit;
    };

    const DwarfUnit& unit_of(Dwarf_Die unit);
    std::string function_name(Dwarf_Die function);
    std::vector<Frame> expand(const DwarfUnit& unit, const std::vector<Dwarf_Die>& calls, std::uint64_t address);

    std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_{nullptr, dwarf_end};
    IsDropped is_dropped_;
    std::vector<UnitRange> ranges_;
    std::map<const void*, DwarfUnit> units_;
};

}  // namespace npudiag::kit
