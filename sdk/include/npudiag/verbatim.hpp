// The user's own words, where a text could stand too. C++17, header only.
//
//     finding.details.push_back({"last print", verbatim(printed)});
//
// A detail, a cell or a Text with no arguments is translated by its English alone. Without this, a kernel that printed
// "out of memory", or one that is named "move", would be taken for a catalogue's entry.
#pragma once

#include <string_view>

#include "npudiag/say.hpp"

namespace npudiag {

inline Text verbatim(std::string_view data) {
    return data.empty() ? Text() : detail::said("{data}", Json::object({{"data", data}}));
}

// An argument that is never translated. A plain string is, if say() has made the very same text in this run, since a
// text loses its type in a record or an exception.
inline Argument quoted(std::string_view name, std::string_view words) {
    Argument argument(name, words);
    argument.value = Json::object({{"text", words}, {"quoted", true}});
    return argument;
}

}  // namespace npudiag
