#include "npudiag/kit/symbolizer.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "dwarf_reader.hpp"
#include "elf_file.hpp"

namespace npudiag::kit {

struct Symbolizer::Parts {
    ElfFile file;
    std::vector<Symbol> symbols;
    std::vector<const Symbol*> functions;  // by address, one for each
    std::unordered_map<std::string_view, const Symbol*> named;
    std::optional<DwarfReader> dwarf;
    DebugInfo state = DebugInfo::present;
    std::string problem;

    template <class Open>
    void read(Open open) {
        try {
            open(file);
            index_symbols();
            dwarf.emplace(file, [this](const AddressRange& range) { return is_dropped(range); });
        } catch (const NoDebugInfo& reason) {
            give_up_lines(reason);
        }
    }

    void give_up_lines(const NoDebugInfo& reason) {
        dwarf.reset();
        state = reason.state();
        problem = reason.what();
    }

    void index_symbols() {
        symbols = file.read_symbols();
        std::sort(symbols.begin(), symbols.end(), [](const Symbol& a, const Symbol& b) {
            return std::tie(a.address, a.name, a.is_dynamic) < std::tie(b.address, b.name, b.is_dynamic);
        });
        for (const Symbol& symbol : symbols) {
            const Symbol*& first = named[symbol.name];
            if (first == nullptr || (symbol.is_dynamic && !first->is_dynamic)) first = &symbol;
            if (!symbol.is_function) continue;
            if (functions.empty() || functions.back()->address != symbol.address) functions.push_back(&symbol);
            if (is_better_alias(symbol, *functions.back())) functions.back() = &symbol;
        }
    }

    // Clang adds `<name>$local` beside a function that other modules can replace.
    static bool is_better_alias(const Symbol& symbol, const Symbol& than) {
        if (symbol.size_bytes != than.size_bytes) return symbol.size_bytes > than.size_bytes;
        return than.name.ends_with("$local");
    }

    const Symbol* function_at(std::uint64_t address) const {
        const auto above =
            std::upper_bound(functions.begin(), functions.end(), address,
                             [](std::uint64_t at, const Symbol* symbol) { return at < symbol->address; });
        if (above == functions.begin()) return nullptr;
        const Symbol* symbol = *(above - 1);
        return address - symbol->address < std::max<std::uint64_t>(symbol->size_bytes, 1) ? symbol : nullptr;
    }

    bool is_code(std::uint64_t address) const {
        return std::any_of(file.sections().begin(), file.sections().end(), [&](const ElfSection& section) {
            return section.is_code() && address - section.address < section.header.sh_size;
        });
    }

    // A kernel's code does start at 0; there the first function's size tells it from dropped ones.
    bool is_dropped(const AddressRange& range) const {
        if (range.begin != 0 || file.header().e_type == ET_REL) return false;
        if (!is_code(0)) return true;
        const Symbol* first = function_at(0);
        if (first == nullptr || first->size_bytes == 0) return false;
        const Symbol* last = function_at(range.end - 1);
        return last == nullptr || last->address + last->size_bytes != range.end;
    }
};

Symbolizer::Symbolizer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Symbolizer::Symbolizer(Symbolizer&& other) noexcept = default;
Symbolizer& Symbolizer::operator=(Symbolizer&& other) noexcept = default;
Symbolizer::~Symbolizer() = default;

Symbolizer Symbolizer::open(const std::string& path) {
    auto parts = std::make_unique<Parts>();
    parts->read([&](ElfFile& file) { file.open(path); });
    return Symbolizer(std::move(parts));
}

Symbolizer Symbolizer::from_bytes(std::string content) {
    auto parts = std::make_unique<Parts>();
    parts->read([&](ElfFile& file) { file.adopt(std::move(content)); });
    return Symbolizer(std::move(parts));
}

DebugInfo Symbolizer::debug_info() const { return parts_->state; }
const std::string& Symbolizer::problem() const { return parts_->problem; }
bool Symbolizer::has_fixed_addresses() const { return parts_->file.header().e_type == ET_EXEC; }
bool Symbolizer::is_code(std::uint64_t address) const { return parts_->is_code(address); }
std::uint16_t Symbolizer::machine() const { return parts_->file.header().e_machine; }
const std::vector<Symbol>& Symbolizer::symbols() const { return parts_->symbols; }

std::string_view Symbolizer::code_at(std::uint64_t address, std::size_t size) const {
    for (const ElfSection& section : parts_->file.sections()) {
        const GElf_Shdr& header = section.header;
        const std::uint64_t start = address - section.address;
        // A file of only debug information has the section, but none of its bytes.
        if (!section.is_code() || header.sh_type == SHT_NOBITS) continue;
        if (start > header.sh_size || size > header.sh_size - start) continue;
        // libelf keeps each chunk in a list that it searches, so neighbours share one.
        constexpr std::uint64_t page_bytes = 4096;
        const std::uint64_t page = start - (start % page_bytes);
        const std::uint64_t end = std::clamp<std::uint64_t>(page + page_bytes, start + size, header.sh_size);
        const auto offset = static_cast<std::int64_t>(header.sh_offset + page);
        if (const Elf_Data* data = elf_getdata_rawchunk(parts_->file.handle(), offset, end - page, ELF_T_BYTE))
            return {static_cast<const char*>(data->d_buf) + (start - page), size};
    }
    return {};
}

std::optional<Symbol> Symbolizer::symbol(std::string_view name) const {
    const auto found = parts_->named.find(name);
    if (found == parts_->named.end()) return std::nullopt;
    return *found->second;
}

std::optional<Symbol> Symbolizer::function_at(std::uint64_t address) const {
    const Symbol* found = parts_->function_at(address);
    if (found == nullptr) return std::nullopt;
    return *found;
}

std::vector<Frame> Symbolizer::frames_at(std::uint64_t address) {
    std::vector<Frame> frames;
    try {
        if (parts_->dwarf) frames = parts_->dwarf->frames_at(address);
    } catch (const NoDebugInfo& reason) {
        parts_->give_up_lines(reason);
    }
    if (const Symbol* symbol = parts_->function_at(address)) {
        if (frames.empty()) frames.emplace_back();
        if (frames.back().function.empty()) frames.back().function = demangle(symbol->name);
    }
    for (Frame& frame : frames) frame.address = address;
    return frames;
}

}  // namespace npudiag::kit
