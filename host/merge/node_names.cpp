#include "merge/node_names.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <set>

#include "npudiag/kit/json_parse.hpp"
#include "store/format.hpp"

namespace npudiag::host {
namespace {

std::string last_name(const std::filesystem::path& path) {
    const bool names_a_file_in_it = !path.has_filename() || path.filename() == store_name;
    return to_valid_utf8((names_a_file_in_it ? path.parent_path() : path).filename().native());
}

}  // namespace

void name_nodes(MergePlan& plan) {
    std::set<std::string> given{"", "-"};
    std::vector<SourceScan*> nameless;
    for (SourceScan& scan : plan.scans) {
        if (scan.row.node_was_given) {
            given.insert(scan.row.node);
        } else {
            nameless.push_back(&scan);
        }
    }
    using Namer = std::function<std::string(const SourceScan&)>;
    const Namer by_output = [&](const SourceScan& scan) {
        return scan.row.node.empty()
                   ? last_name(std::filesystem::absolute(plan.sources[scan.source]).lexically_normal())
                   : scan.row.node;
    };
    const std::vector<Namer> namers{
        [](const SourceScan& scan) { return scan.row.host_name; },
        [](const SourceScan& scan) { return last_name(kit::parse_json(scan.row.paths).at(0).string()); }, by_output};
    const auto tells_apart = [&](const Namer& name_of) {
        std::set<std::string> taken = given;
        return std::ranges::all_of(nameless,
                                   [&](const SourceScan* scan) { return taken.insert(name_of(*scan)).second; });
    };
    const auto fitting = std::ranges::find_if(namers, tells_apart);
    std::size_t serial = 0;
    for (SourceScan* scan : nameless) {
        const std::string wanted = (fitting != namers.end() ? *fitting : by_output)(*scan);
        scan->row.node = wanted;
        while (!given.insert(scan->row.node).second) scan->row.node = wanted + '~' + std::to_string(++serial + 1);
    }
}

}  // namespace npudiag::host
