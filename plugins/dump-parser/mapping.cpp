#include "mapping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "npudiag/kit/encoding.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/utf8.hpp"

namespace npudiag::dump {
namespace {

// The runtime never quotes, but a spreadsheet that saved the file again may have.
std::string unquoted(std::string_view cell) {
    cell = kit::trim(cell);
    if (cell.size() < 2 || cell.front() != '"' || cell.back() != '"') return std::string(cell);
    std::string text;
    for (std::size_t at = 1; at + 1 < cell.size(); ++at) {
        text += cell[at];
        if (cell[at] == '"' && cell[at + 1] == '"') ++at;
    }
    return std::string(kit::trim(text));
}

// A spreadsheet may also have put its own separator after the number.
std::size_t separator_of(std::string_view line) {
    const std::size_t after_number = line.find_first_not_of("0123456789\" ");
    const bool other = after_number != std::string_view::npos && after_number > 0 &&
                       (line[after_number] == ';' || line[after_number] == '\t');
    return other ? after_number : line.find(',');
}

std::string csv_cell(std::string_view name) {
    std::string text = to_valid_utf8(name);
    if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
    std::string cell = "\"";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

// FNV-1a: unlike std::hash, the same everywhere.
std::uint64_t name_hash(std::string_view name) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    return hash;
}

}  // namespace

Mapping parse_mapping(std::string_view content) {
    // Other encodings are judged line by line, so that stray bytes spoil only their own.
    const bool is_utf16 = kit::utf16_encoding(content) != nullptr;
    std::string text = is_utf16 ? kit::decode_text(content) : std::string(content);
    std::replace(text.begin(), text.end(), '\r', '\n');
    Mapping mapping;
    for (const std::string_view bytes : kit::split(text, '\n')) {
        const std::string decoded = kit::decode_text(bytes);
        const std::string_view line = kit::trim(decoded);
        const std::size_t separator = separator_of(line);
        if (separator == std::string_view::npos || !is_utf8(line)) continue;
        std::string_view rest = line.substr(separator + 1);
        while (rest.ends_with(line[separator])) rest.remove_suffix(1);
        std::string on_disk = unquoted(line.substr(0, separator));
        std::string full = unquoted(rest);
        if (!on_disk.empty() && !full.empty()) mapping.emplace(std::move(on_disk), std::move(full));
    }
    return mapping;
}

std::string fitting_name(std::string_view stem, std::string_view ending) {
    std::string full = std::string(stem).append(ending);
    if (full.size() <= max_name_bytes) return full;
    // Only an ending that spells out a very long shape has to be cut itself.
    constexpr std::size_t max_ending_bytes = 128;
    ending.remove_prefix(ending.size() - std::min(ending.size(), max_ending_bytes));
    const std::string tail = fmt::format("~{:016x}{}", name_hash(full), ending);
    return std::string(utf8_prefix(to_valid_utf8(stem), max_name_bytes - tail.size())) + tail;
}

std::string mapping_line(std::string_view short_name, std::string_view full_name) {
    return csv_cell(short_name) + ',' + csv_cell(full_name) + '\n';
}

}  // namespace npudiag::dump
