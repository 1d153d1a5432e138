#include "plugin/loader.hpp"

#include <elf.h>
#include <sys/stat.h>
#include <boost/dll/shared_library.hpp>

#include "npudiag/kit/cursor.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "plugin/abi_structs.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker's name for our own header
extern "C" [[gnu::visibility("hidden")]] const Elf64_Ehdr __ehdr_start;

namespace npudiag::host {
namespace {

constexpr const char* entry_name = "npudiag_plugin_entry";

std::string machine_name(std::uint16_t machine) {
    if (machine == EM_X86_64) return "x86-64";
    return machine == EM_AARCH64 ? Text("aarch64") : say("ELF machine {machine}", {{"machine", machine}});
}

std::uint16_t machine_of(std::string_view elf) {
    return kit::Cursor(elf).at<std::uint16_t>(offsetof(Elf64_Ehdr, e_machine));
}

// The loader says only "No such file or directory" of another architecture, and raises SIGBUS on a cut file.
void check_elf(const std::string& path) {
    const auto start = kit::read_file(path, sizeof(Elf64_Ehdr));
    struct stat status{};
    if (!start || stat(path.c_str(), &status) != 0)
        throw AbiViolation(say("cannot be read: {cause}", {{"cause", kit::system_cause()}}));
    if (!start->starts_with(ELFMAG)) throw AbiViolation(phrase("is not an ELF file"));
    const auto size_bytes = static_cast<std::uint64_t>(status.st_size);
    const auto cut_short = [&] {
        return AbiViolation(say("is cut short at {size_bytes} bytes", {{"size_bytes", size_bytes}}));
    };
    if (start->size() < sizeof(Elf64_Ehdr)) throw cut_short();

    const std::uint16_t ours = __ehdr_start.e_machine;
    if (machine_of(*start) != ours) {
        throw AbiViolation(say("is built for another architecture: {theirs}, and this npudiag is for {ours}",
                               {{"theirs", machine_name(machine_of(*start))}, {"ours", machine_name(ours)}}));
    }
    Elf64_Ehdr header{};
    std::memcpy(&header, start->data(), sizeof header);
    if (header.e_shoff > size_bytes ||
        std::uint64_t{header.e_shnum} * header.e_shentsize > size_bytes - header.e_shoff) {
        throw cut_short();
    }
}

auto* open_entry(const std::string& path) {
    try {
        // Never unloaded: a plugin's threads and exit handlers may outlive its callback.
        static auto& loaded = *new std::vector<boost::dll::shared_library>;
        const auto& library =
            loaded.emplace_back(path, boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local);
        if (!library.has(entry_name))
            throw AbiViolation(
                say("is no npudiag plugin: it lacks the symbol {entry_name}", {{"entry_name", entry_name}}));
        return &library.get<decltype(npudiag_plugin_entry)>(entry_name);
    } catch (const std::system_error& error) {
        const std::string_view cause = kit::after(error.what(), "dlerror: ").value_or(error.what());
        throw AbiViolation(say("cannot be loaded: {cause}", {{"cause", cause.substr(0, cause.rfind("): "))}}));
    }
}

}  // namespace

npudiag_analyzer load_analyzer(const std::string& path) {
    check_elf(path);
    const npudiag_analyzer* declared = open_entry(path)(NPUDIAG_ABI_MAJOR, NPUDIAG_ABI_MINOR);
    if (declared == nullptr) {
        throw AbiViolation(say("declined this host, which has ABI {major}.{minor}",
                               {{"major", NPUDIAG_ABI_MAJOR}, {"minor", NPUDIAG_ABI_MINOR}}));
    }
    const npudiag_analyzer analyzer = read_struct(declared, "npudiag_analyzer");
    if (analyzer.abi_major != NPUDIAG_ABI_MAJOR || analyzer.abi_minor > NPUDIAG_ABI_MINOR) {
        throw AbiViolation(
            say("needs ABI {abi_major}.{abi_minor}, and this host has ABI {host_major}.{host_minor}: {remedy}",
                {{"abi_major", analyzer.abi_major},
                 {"abi_minor", analyzer.abi_minor},
                 {"host_major", NPUDIAG_ABI_MAJOR},
                 {"host_minor", NPUDIAG_ABI_MINOR},
                 {"remedy", analyzer.abi_major < NPUDIAG_ABI_MAJOR ? say("set abi_major to NPUDIAG_ABI_MAJOR")
                                                                   : say("use a newer npudiag")}}));
    }
    return analyzer;
}

}  // namespace npudiag::host
