#include "stacks/frame_kinds.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "npudiag/kit/symbolizer.hpp"
#include "npudiag/kit/text.hpp"

namespace npudiag::npuchk {
namespace {

using namespace std::string_view_literals;

constexpr std::array hidden_prefixes{"libtikicpulib"sv, "libcpudebug"sv, "ld-"sv};
constexpr std::array system_libraries{"libc"sv, "libstdc++"sv, "libpthread"sv};
constexpr std::array framework_namespaces{"AscendC"sv, "matmul"sv, "std"sv};
constexpr std::array framework_folders{"/tikcpp/"sv,          "/tikcfw/"sv,   "/tikicpulib/"sv,
                                       "/ascendc/include/"sv, "/asc/impl/"sv, "/asc/include/"sv};

// libc.so.6 and libc-2.26.so, but not libcustom.so.
bool is_library(std::string_view name, std::string_view library) {
    if (!name.starts_with(library)) return false;
    name.remove_prefix(library.size());
    return name.empty() || name.starts_with(".so") || (name.size() > 1 && name[0] == '-' && kit::is_digit(name[1]));
}

}  // namespace

bool is_checker_or_system(std::string_view module) {
    const std::string_view name = kit::base_name(module);
    return std::any_of(hidden_prefixes.begin(), hidden_prefixes.end(),
                       [&](std::string_view prefix) { return name.starts_with(prefix); }) ||
           std::any_of(system_libraries.begin(), system_libraries.end(),
                       [&](std::string_view library) { return is_library(name, library); });
}

bool is_framework(const Frame& frame) {
    // The C library's, though it is linked into the program.
    if (frame.function == "_start") return true;
    const std::string_view scope = kit::outermost_scope(frame.function);
    if (std::count(framework_namespaces.begin(), framework_namespaces.end(), scope) > 0) return true;
    // Clang reaches system headers by /usr/bin/../lib/gcc/../../include.
    const std::string file = std::filesystem::path(frame.file).lexically_normal();
    const std::string rooted = '/' + file;
    return file.starts_with("/usr/include/") ||
           std::any_of(framework_folders.begin(), framework_folders.end(),
                       [&](std::string_view folder) { return kit::contains(rooted, folder); });
}

std::string_view bare_name(std::string_view function) {
    std::string_view name = kit::qualified_name(function);
    if (name.ends_with('>')) {
        int depth = 0;
        do {
            depth += static_cast<int>(name.back() == '>') - static_cast<int>(name.back() == '<');
            name.remove_suffix(1);
        } while (depth > 0 && !name.empty());
    }
    const std::size_t colon = name.rfind(':');
    return colon == std::string_view::npos ? name : name.substr(colon + 1);
}

std::string without_template_arguments(std::string_view name, std::string_view mark) {
    const std::size_t operator_at = std::min(name.rfind("operator"), name.size());
    std::string plain;
    int depth = 0;
    for (const char letter : name.substr(0, operator_at)) {
        if (letter == '<' && depth++ == 0) plain += mark;
        if (depth == 0) plain += letter;
        if (letter == '>' && depth > 0) --depth;
    }
    // The brackets of `operator<` do not pair.
    return depth == 0 ? plain.append(name.substr(operator_at)) : std::string(name);
}

}  // namespace npudiag::npuchk
