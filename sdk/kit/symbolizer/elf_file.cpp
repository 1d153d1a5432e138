#include "elf_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"

namespace npudiag::kit {
namespace {

void start_libelf() { [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT); }

bool names_a_place(const GElf_Sym& symbol) {
    const unsigned type = GELF_ST_TYPE(symbol.st_info);
    return symbol.st_shndx != SHN_UNDEF && type != STT_SECTION && type != STT_FILE;
}

}  // namespace

void throw_damaged_elf(const std::string& cause) {
    throw NoDebugInfo(DebugInfo::damaged, say("it is damaged: {cause}", {{"cause", Text(cause)}}));
}

ElfFile::~ElfFile() {
    elf_end(elf_);
    if (descriptor_ >= 0) close(descriptor_);
}

void ElfFile::open(const std::string& path) {
    struct stat status{};
    // Opening a device can have effects of its own, so look first.
    if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
        throw NoDebugInfo(DebugInfo::unreadable, phrase("it is not a regular file"));
    }
    descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) {
        throw NoDebugInfo(DebugInfo::unreadable, say("it cannot be opened: {cause}", {{"cause", kit::system_cause()}}));
    }
    start_libelf();
    elf_ = elf_begin(descriptor_, ELF_C_READ, nullptr);
    read_headers(static_cast<std::uint64_t>(status.st_size));
}

void ElfFile::adopt(std::string content) {
    content_ = std::move(content);
    start_libelf();
    elf_ = elf_memory(content_.data(), content_.size());
    read_headers(content_.size());
}

void ElfFile::read_headers(std::uint64_t size_bytes) {
    if (elf_kind(elf_) != ELF_K_ELF || gelf_getehdr(elf_, &header_) == nullptr) {
        throw NoDebugInfo(DebugInfo::unreadable, phrase("it is not an ELF file"));
    }
    const std::uint64_t table_bytes = std::uint64_t{header_.e_shnum} * header_.e_shentsize;
    if (header_.e_shoff > size_bytes || table_bytes > size_bytes - header_.e_shoff) {
        throw_damaged_elf(
            say("its section table starts at offset {offset} and needs {bytes}, but the file ends at {end}",
                {{"offset", with_commas(header_.e_shoff)},
                 {"bytes", counted(table_bytes, "byte")},
                 {"end", with_commas(size_bytes)}}));
    }
    std::size_t count = 0;
    std::size_t names = 0;
    if (elf_getshdrnum(elf_, &count) != 0 || elf_getshdrstrndx(elf_, &names) != 0) throw_damaged_elf(elf_errmsg(-1));
    for (std::size_t index = 0; index < count; ++index) {
        ElfSection section{elf_getscn(elf_, index)};
        if (gelf_getshdr(section.handle, &section.header) == nullptr) throw_damaged_elf(elf_errmsg(-1));
        const char* name = elf_strptr(elf_, names, section.header.sh_name);
        if (name == nullptr) throw_damaged_elf(say("section {index} has no name", {{"index", index}}));
        section.name = name;
        section.address = section.header.sh_addr;
        sections_.push_back(std::move(section));
    }
    if (header_.e_type == ET_REL) lay_out_sections();
}

// Code comes first, so that the first .text stays at 0 as in a linked kernel.
void ElfFile::lay_out_sections() {
    std::uint64_t next = 0;
    for (const bool code : {true, false}) {
        for (ElfSection& section : sections_) {
            if ((section.header.sh_flags & SHF_ALLOC) == 0 || section.is_code() != code) continue;
            section.address = next;
            next += section.header.sh_size;
        }
    }
}

const ElfSection& ElfFile::section(std::size_t index) const {
    if (index >= sections_.size()) throw_damaged_elf(say("it has no section {index}", {{"index", index}}));
    return sections_[index];
}

Elf_Data* ElfFile::content(const ElfSection& section) {
    // Each fails harmlessly on a section that is not compressed, or no longer.
    if ((section.header.sh_flags & SHF_COMPRESSED) != 0) elf_compress(section.handle, 0, 0);
    if (section.name.starts_with(".zdebug_")) elf_compress_gnu(section.handle, 0, 0);
    GElf_Shdr now{};
    if (gelf_getshdr(section.handle, &now) != nullptr && (now.sh_flags & SHF_COMPRESSED) != 0) {
        throw NoDebugInfo(DebugInfo::damaged,
                          say("its section {name} cannot be decompressed", {{"name", section.name}}));
    }
    Elf_Data* data = elf_getdata(section.handle, nullptr);
    if (data == nullptr || (data->d_buf == nullptr && data->d_size != 0)) {
        throw_damaged_elf(say("section {name} cannot be read", {{"name", section.name}}));
    }
    return data;
}

std::uint64_t ElfFile::address_of(const GElf_Sym& symbol) const {
    if (header_.e_type != ET_REL) return symbol.st_value;
    if (symbol.st_shndx == SHN_XINDEX)
        throw NoDebugInfo(DebugInfo::damaged, phrase("it has too many sections to be read"));
    return symbol.st_value + (symbol.st_shndx < SHN_LORESERVE ? section(symbol.st_shndx).address : 0);
}

std::vector<Symbol> ElfFile::read_symbols() const {
    std::vector<Symbol> symbols;
    for (const ElfSection& table : sections_) {
        if (table.header.sh_type != SHT_SYMTAB && table.header.sh_type != SHT_DYNSYM) continue;
        Elf_Data* data = content(table);
        GElf_Sym symbol{};
        for (int index = 1; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
            if (!names_a_place(symbol)) continue;
            const char* name = elf_strptr(elf_, table.header.sh_link, symbol.st_name);
            if (name == nullptr) throw_damaged_elf(say("a name in {name} cannot be read", {{"name", table.name}}));
            if (*name == '\0') continue;
            symbols.push_back({name, address_of(symbol), symbol.st_size, GELF_ST_TYPE(symbol.st_info) == STT_FUNC,
                               table.header.sh_type == SHT_DYNSYM});
        }
    }
    return symbols;
}

}  // namespace npudiag::kit
