#include "hits/shared_search.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <system_error>

#include "forms/own_reports.hpp"
#include "hits/part_search.hpp"
#include "input/text_sample.hpp"
#include "npudiag/abi.h"
#include "npudiag/kit/parallel.hpp"
#include "system/wire.hpp"

namespace npudiag::host {
namespace {

using Searches = std::vector<const PlannedSearch*>;

// Files that are searched for the same literals. Short ones, which only a console needs, then do not slow the plogs.
struct FileGroups {
    static constexpr std::uint8_t none = 64;  // and the most that there may be

    std::vector<Searches> searches;
    std::vector<std::uint8_t> of_file;
};

std::uint64_t log_bytes(const InputIndex& index) {
    std::uint64_t size_bytes = 0;
    for (std::size_t at = 0; at < index.files.size(); ++at) {
        const npudiag_file& file = index.files.entry(at);
        size_bytes += is_log(file.flags) ? file.size_bytes : 0;
    }
    return size_bytes;
}

// Empty if sharing gains nothing. It does for two analyzers, and for one whose file is large: all threads work on it.
Searches searches_in(const InputIndex& index, std::size_t at, const std::vector<SearchPlan>& plans) {
    constexpr std::uint64_t lone_bytes = 1U << 20U;
    Searches searches;
    bool is_named = false;
    std::size_t analyzers = 0;
    for (const SearchPlan& plan : plans) {
        const std::size_t before = searches.size();
        for (const PlannedSearch& search : plan.searches) {
            if (!(search.names_files ? search.names(at) : is_log(index.files.entry(at).flags))) continue;
            searches.push_back(&search);
            is_named = is_named || search.names_files;
        }
        analyzers += searches.size() > before ? 1 : 0;
    }
    return analyzers > 1 || (is_named && index.files.entry(at).size_bytes >= lone_bytes) ? searches : Searches();
}

FileGroups group_files(const InputIndex& index, const std::vector<SearchPlan>& plans) {
    FileGroups groups;
    for (std::size_t at = 0; at < index.files.size(); ++at) {
        const Searches searches = searches_in(index, at, plans);
        const auto group =
            static_cast<std::size_t>(std::ranges::find(groups.searches, searches) - groups.searches.begin());
        const bool is_searched = !searches.empty() && group < FileGroups::none;
        if (is_searched && group == groups.searches.size()) groups.searches.push_back(searches);
        groups.of_file.push_back(is_searched ? static_cast<std::uint8_t>(group) : FileGroups::none);
    }
    return groups;
}

std::vector<std::string> all_literals_of(const Searches& searches) {
    std::set<std::string> all(signs_of_reports().begin(), signs_of_reports().end());
    for (const PlannedSearch* search : searches) all.insert(search->literals.begin(), search->literals.end());
    return {all.begin(), all.end()};
}

// A replay reads a few KiB round each hit. If that is all of the text, one search gains nothing from having it read
// twice.
bool has_hits_throughout(std::string_view sample, const LiteralSet& literals) {
    std::vector<LiteralSet::Hit> hits;
    literals.find(sample, hits);
    constexpr std::size_t replayed_bytes = 8U << 10U;
    std::set<std::size_t> stretches;
    for (const LiteralSet::Hit& hit : hits) stretches.insert(hit.offset / replayed_bytes);
    const std::size_t nearly_all_bytes = sample.size() / 4 * 3;
    return !sample.empty() && stretches.size() * replayed_bytes >= nearly_all_bytes;
}

struct PartOfInput {
    std::size_t file_index;
    FilePart part;
};

std::vector<PartOfInput> parts_of(const InputIndex& index, const FileGroups& groups, std::uint64_t part_bytes) {
    std::vector<PartOfInput> parts;
    for (std::size_t at = 0; at < index.files.size(); ++at) {
        if (groups.of_file[at] == FileGroups::none) continue;
        const InputFile file = index.files[at].as_lines();
        std::uint64_t begin = 0;
        if ((file.flags & NPUDIAG_FILE_COMPRESSED) == 0) {
            // A sparse file can be of any size.
            constexpr std::uint64_t most_parts = 1024;
            const std::uint64_t step = std::max(part_bytes, file.size_bytes / most_parts);
            for (; begin + step < file.size_bytes; begin += step) parts.push_back({at, {begin, begin + step}});
        }
        parts.push_back({at, {begin}});
    }
    return parts;
}

void append_part(PartHits& whole, PartHits part) {
    for (HitPage& page : part.hits.pages) {
        page.number += whole.line_ends;
        whole.hits.pages.push_back(std::move(page));
    }
    whole.line_ends += part.line_ends;
    if (part.hits.text_end == 0) return;
    whole.hits.text_end = part.hits.text_end;
    whole.hits.content_bytes = part.hits.content_bytes;
}

}  // namespace

bool SharedSearch::pays_for(const InputIndex& index) {
    constexpr std::uint64_t least_bytes = 256U << 10U;
    return log_bytes(index) >= least_bytes;
}

SharedSearch::SharedSearch(const InputIndex& index, const InputLimits& limits, unsigned threads,
                           const std::string& folder, Sizes sizes)
    : index_(index), limits_(limits), threads_(threads), sizes_(sizes), hit_file_(nameless_file(folder)) {
    // The results come first.
    sizes_.most_hit_file_bytes = std::min(sizes.most_hit_file_bytes, std::filesystem::space(folder).available / 4);
}

void SharedSearch::add(const SearchPlan& plan) {
    if (has_started()) return;
    std::vector<PlannedSearch>& taken = plans_.emplace_back().searches;
    for (const PlannedSearch& search : plan.searches) {
        if (search.can_be_shared() && taken.size() < SearchPlan::most_searches) taken.push_back(search);
    }
}

// If no thread can be had, the search is left undone.
void SharedSearch::start() {
    running_ = std::async(std::launch::async | std::launch::deferred, [this] { search(); });
}

bool SharedSearch::has_ended() const {
    return has_started() && running_.wait_for(std::chrono::seconds(0)) != std::future_status::timeout;
}

// What it throws, as on a full disk, stays in the future: the files that are not done are searched by each analyzer.
void SharedSearch::search() {
    HitFileWriter out(hit_file_.get(), index_.files.size(), sizes_.most_hit_file_bytes);
    FileGroups groups = group_files(index_, plans_);
    std::vector<SharedLiterals> sets;
    std::vector<Extent> written_literals;
    for (std::size_t group = 0; group < groups.searches.size(); ++group) {
        std::vector<std::string> literals = all_literals_of(groups.searches[group]);
        written_literals.push_back(out.add(to_wire(literals)));
        std::vector<bool> is_sign(literals.size());
        for (const std::string& sign : signs_of_reports())
            is_sign[static_cast<std::size_t>(std::ranges::lower_bound(literals, sign) - literals.begin())] = true;
        const std::string sample = sample_text(index_, [&](std::size_t at) { return groups.of_file[at] == group; });
        sets.push_back({LiteralSet(std::move(literals), sample), std::move(is_sign)});
        const auto number = static_cast<std::uint8_t>(group);
        // With fewer files than threads, only this search can use them all.
        if (groups.searches[group].size() == 1 && std::ranges::count(groups.of_file, number) >= threads_ &&
            has_hits_throughout(sample, sets.back().set))
            std::ranges::replace(groups.of_file, number, FileGroups::none);
    }

    const std::vector<PartOfInput> parts = parts_of(index_, groups, sizes_.part_bytes);
    const PartSearch part_search{limits_, out, [this](std::size_t size) {
                                     bytes_read_ += size;
                                     return !is_stopped_;
                                 }};
    std::atomic<std::size_t> given_up_file = SIZE_MAX;
    const auto search_part = [&](std::size_t at) -> std::optional<PartHits> {
        const auto& [file_index, part] = parts[at];
        if (is_stopped_ || file_index == given_up_file) return std::nullopt;
        return part_search.run(index_.files[file_index].as_lines(), part, sets[groups.of_file[file_index]]);
    };
    PartHits whole;
    kit::map_in_order(parts.size(), threads_, search_part, [&](std::size_t at, std::optional<PartHits> found) {
        const auto& [file_index, part] = parts[at];
        if (!found) given_up_file = file_index;
        if (!found || file_index == given_up_file) return;
        if (part.begin == 0) {
            whole = std::move(*found);
        } else {
            append_part(whole, std::move(*found));
        }
        whole.hits.literals = written_literals[groups.of_file[file_index]];
        if (part.end == UINT64_MAX) out.add(file_index, whole.hits);
    });
}

}  // namespace npudiag::host
