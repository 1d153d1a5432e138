// Step 1: picks the checker's records out of a program's output.
#pragma once

#include <functional>
#include <npudiag/finding.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mssanitizer {

// One record as text, without the `======` of each line.
struct RecordText {
    npudiag::Evidence evidence{};  // the line that opens it
    npudiag::Severity level = npudiag::Severity::error;
    std::string title{};  // what follows the level
    std::vector<std::string> body{};
};

// Whether only the checker prints such a line. A clean run has these, and no record.
bool is_checker_line(std::string_view line);

class Splitter {
public:
    explicit Splitter(std::function<void(const RecordText&)> on_record) : on_record_(std::move(on_record)) {}

    // Lines that are the program's own are skipped, and do not end a record.
    void feed(const npudiag::Evidence& line);
    // Hands over the last record.
    void finish();

private:
    std::function<void(const RecordText&)> on_record_;
    std::optional<RecordText> open_;
};

}  // namespace mssanitizer
