// Turns one device's records into rows, in one pass over its slices.
#pragma once

#include <vector>

#include "csv_export.hpp"
#include "device_summary.hpp"
#include "file_source.hpp"
#include "host_records.hpp"
#include "problem.hpp"
#include "profile_layout.hpp"
#include "schema.hpp"

namespace aicpu {

struct ImportOptions {
    UnitLayout layout = UnitLayout::ms;
    std::size_t top = 5;
    Scratch scratch{};
};

struct ImportResult {
    DeviceSummary summary{};
    std::vector<Problem> problems{};
};

// `csv` may be null.
ImportResult import_device(const FileSource& source, const Device& device, const HostRecords& host,
                           const ImportOptions& options, RowSink& rows, CsvLines* csv);

}  // namespace aicpu
