// One check of a value by its option's type, whether it comes from a flag, --set, YAML or a default.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plugin/declaration.hpp"

namespace npudiag::host {

// The value as abi.h says that it reads. A relative path counts from `base_folder`, or if that is empty from
// the current folder. Throws WrongCall, which does not name the option.
std::string checked_value(const OptionDeclaration& option, std::string_view value, const std::string& base_folder);

// "unknown analyzer 'x'; did you mean 'y'?"
std::string unknown_name(std::string_view what, std::string_view name, const std::vector<std::string>& known);

std::vector<std::string> option_names(const std::vector<OptionDeclaration>& options, std::string_view prefix = "");

}  // namespace npudiag::host
