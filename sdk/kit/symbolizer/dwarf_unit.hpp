// One compilation unit: its functions by address, their inlined calls, names and lines.
#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "npudiag/finding.hpp"

namespace npudiag::kit {

struct AddressRange {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;

    bool holds(std::uint64_t address) const { return begin <= address && address < end; }
};

std::vector<AddressRange> address_ranges(Dwarf_Die die);

// A linker leaves the debug information of code that it drops, at address 0, where it can cover real code.
using IsDropped = std::function<bool(const AddressRange&)>;

// It walks the unit once; dwarf_getscopes would do so for each address. Damage throws NoDebugInfo.
class DwarfUnit {
public:
    DwarfUnit(Dwarf_Die unit, const IsDropped& is_dropped);

    // The function at the address, then each call inlined there, from the outside in.
    std::vector<Dwarf_Die> calls_at(std::uint64_t address) const;
    // A frame with only the file, line and column: of an address, or of the place that makes an inlined call.
    Frame place_of(std::uint64_t address) const;
    Frame place_of_call(Dwarf_Die inlined) const;
    // "ns::Class::", for the entry that declares a function.
    std::string scope_of(Dwarf_Die declaration) const;

private:
    struct Function {
        AddressRange range;
        Dwarf_Die die;
    };
    struct Scope {
        const char* name;
        std::size_t parent;
    };

    void walk(Dwarf_Die parent, std::size_t scope, unsigned depth, const IsDropped& is_dropped);
    void add_function(Dwarf_Die function, const IsDropped& is_dropped);
    std::string full_path(const char* file) const;

    Dwarf_Die unit_;
    std::vector<Function> functions_;  // by address
    std::vector<Scope> scopes_{{"", 0}};
    std::unordered_map<const void*, std::size_t> scope_of_entry_;
    std::uint64_t dropped_end_ = 0;
};

}  // namespace npudiag::kit
