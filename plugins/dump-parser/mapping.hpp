// mapping.csv, which gives the full names of files whose names were too long: the runtime's, and ours.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace npudiag::dump {

constexpr std::size_t max_name_bytes = 255;

// From the name on disk to the full name. A line that cannot be used spoils no other.
using Mapping = std::map<std::string, std::string, std::less<>>;
Mapping parse_mapping(std::string_view content);

// `stem` + `ending` if that fits; else the start of the stem, "~", a hash and the ending.
std::string fitting_name(std::string_view stem, std::string_view ending);

std::string mapping_line(std::string_view short_name, std::string_view full_name);

}  // namespace npudiag::dump
