// The sections and symbols of one ELF file, through libelf.
#pragma once

#include <gelf.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "npudiag/kit/symbolizer.hpp"

namespace npudiag::kit {

// Why a file gives no lines; what() is Symbolizer::problem().
class NoDebugInfo : public std::runtime_error {
public:
    NoDebugInfo(DebugInfo state, const std::string& problem) : std::runtime_error(problem), state_(state) {}
    DebugInfo state() const { return state_; }

private:
    DebugInfo state_;
};

[[noreturn]] void throw_damaged_elf(const std::string& cause);

struct ElfSection {
    Elf_Scn* handle = nullptr;
    GElf_Shdr header{};
    std::string name{};
    std::uint64_t address = 0;  // in a relocatable object: where we lay it

    bool is_code() const { return (header.sh_flags & SHF_EXECINSTR) != 0; }
    bool is_debug() const { return name.starts_with(".debug_") || name.starts_with(".zdebug_"); }
};

// Methods that read throw NoDebugInfo.
class ElfFile {
public:
    ElfFile() = default;
    ElfFile(const ElfFile&) = delete;
    ElfFile& operator=(const ElfFile&) = delete;
    ~ElfFile();

    void open(const std::string& path);
    void adopt(std::string content);

    Elf* handle() const { return elf_; }
    const GElf_Ehdr& header() const { return header_; }
    // By section index.
    const std::vector<ElfSection>& sections() const { return sections_; }
    const ElfSection& section(std::size_t index) const;
    // Our own copy in memory, uncompressed: writing to it changes no file.
    static Elf_Data* content(const ElfSection& section);

    std::uint64_t address_of(const GElf_Sym& symbol) const;
    std::vector<Symbol> read_symbols() const;

private:
    void read_headers(std::uint64_t size_bytes);
    void lay_out_sections();

    int descriptor_ = -1;
    std::string content_;
    Elf* elf_ = nullptr;
    GElf_Ehdr header_{};
    std::vector<ElfSection> sections_;
};

// In a relocatable object the debug sections point at nothing until this is done, and libdw gives no warning.
void relocate_debug_sections(const ElfFile& file);

}  // namespace npudiag::kit
