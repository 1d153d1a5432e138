#include "store/conclude_reader.hpp"

#include <fmt/core.h>

#include "plugin/declaration.hpp"
#include "store/finding_row.hpp"

namespace npudiag::host {
namespace {

// Spelt out, as "?1 IS NULL OR analyzer = ?1" would use no index.
std::string filter(const char* analyzer, const char* kind_column, const char* kind) {
    return fmt::format("WHERE {} AND {} ORDER BY analyzer, scan_id, id",
                       analyzer != nullptr ? "analyzer = ?1" : "?1 IS NULL",
                       kind != nullptr ? fmt::format("{} = ?2", kind_column) : "?2 IS NULL");
}

}  // namespace

ConcludeReader::ConcludeReader(const std::string& path) : database_(path, Database::Mode::read) {
    // Nothing is written meanwhile, and each query would take the lock anew.
    database_.execute("BEGIN");
    for (Statement row = database_.query("SELECT id, node, is_merge FROM scans, run"); row.next();) {
        const bool is_merge = row.integer(2) != 0;
        origins_[row.integer(0)] = {row.string(1), is_merge ? row.string(1) + '/' : ""};
        if (!is_merge) of_conclude_.node = row.text(1);
    }
}

void ConcludeReader::records(const char* analyzer, const char* kind, const Visitor& visit) {
    visit_records("records", analyzer, kind, visit);
}

void ConcludeReader::events(const char* analyzer, const char* kind, const Visitor& visit) {
    visit_records("events JOIN records ON id = record_id", analyzer, kind, visit);
}

void ConcludeReader::visit_records(const char* tables, const char* analyzer, const char* kind, const Visitor& visit) {
    Statement row = database_.query(
        fmt::format("SELECT analyzer, kind, json, scan_id, id FROM {} {}", tables, filter(analyzer, "kind", kind)),
        analyzer, kind);
    while (row.next()) {
        // The host's own records are hidden, but for one that a plugin may ask for.
        if (row.text(0) == host_name && (kind == nullptr || row.text(1) != this_machine_record_kind)) continue;
        const Origin& from = origin(row.integer(3));
        if (!visit({sizeof(npudiag_record), row.text(0).data(), row.text(1).data(), row.text(2).data(),
                    from.node.c_str(), from.path_prefix.c_str(), 0, row.count(4)})) {
            return;
        }
    }
}

void ConcludeReader::findings(const char* analyzer, const char* rule, const Visitor& visit) {
    Statement row = database_.query(
        fmt::format("SELECT {}, id, scan_id FROM findings {}", FindingRow::columns, filter(analyzer, "rule", rule)),
        analyzer, rule);
    while (row.next()) {
        const FindingRow finding(row);
        const std::string json = '{' + finding.json_members() + '}';
        // A finding's paths have their prefix already.
        if (!visit({sizeof(npudiag_record), finding.analyzer.data(), finding.rule.data(), json.c_str(),
                    origin(row.integer(FindingRow::column_count + 1)).node.c_str(), "",
                    row.count(FindingRow::column_count)})) {
            return;
        }
    }
}

const ConcludeReader::Origin& ConcludeReader::origin(std::int64_t scan_id) const {
    const auto found = origins_.find(scan_id);
    return found != origins_.end() ? found->second : of_conclude_;
}

}  // namespace npudiag::host
