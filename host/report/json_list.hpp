#pragma once

#include <string_view>
#include <utility>

#include "report/output.hpp"

namespace npudiag::host {

// A member that is not its object's first. One item to a line, so that it can be streamed, and read with grep or diff.
class JsonList {
public:
    JsonList(Output& out, std::string_view key) : out_(out) { out_ << ",\n  \"" << key << "\": ["; }
    void add(std::string_view item) { out_ << (std::exchange(is_empty_, false) ? "\n    " : ",\n    ") << item; }
    void close() { out_ << (is_empty_ ? "]" : "\n  ]"); }

private:
    Output& out_;
    bool is_empty_ = true;
};

}  // namespace npudiag::host
