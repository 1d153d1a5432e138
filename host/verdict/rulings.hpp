// Applies what an analyzer that judges has ruled on events to the findings that cite them. docs/events.md has the
// records.
#pragma once

#include <cstdint>
#include <vector>

#include "store/sqlite.hpp"

namespace npudiag::host {

constexpr const char* job_record_kind = "npudiag.job";

class RulingApplier {
public:
    explicit RulingApplier(Database& database);

    // After each conclude, so that the next reads findings as the report will have them.
    void apply_new();
    // Once all findings are in. A link that an analyzer made itself stays.
    void add_links();

private:
    Database& database_;
    std::vector<Statement> readers_;
    std::vector<Statement> appliers_;
    std::int64_t last_record_read_ = 0;
};

}  // namespace npudiag::host
