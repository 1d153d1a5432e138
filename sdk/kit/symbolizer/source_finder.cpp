#include "npudiag/kit/source_finder.hpp"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "npudiag/kit/encoding.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"

namespace npudiag::kit {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_source_bytes = 16U << 20U;
constexpr std::size_t most_snippet_line_bytes = 1000;
constexpr std::uint32_t snippet_margin_lines = 2;

bool is_regular(const std::string& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

std::size_t common_tail_parts(const std::vector<std::string_view>& parts, std::string_view path) {
    const std::vector<std::string_view> others = split(path, '/');
    const auto differ = std::mismatch(parts.rbegin(), parts.rend(), others.rbegin(), others.rend());
    return static_cast<std::size_t>(differ.first - parts.rbegin());
}

struct SourceCandidate {
    std::string path;
    std::size_t unmatched_parts;
    std::size_t folder;
    std::ptrdiff_t depth;

    auto rank() const { return std::tie(unmatched_parts, folder, depth); }
};

}  // namespace

const SourceFinder::Listing& SourceFinder::listing(const std::string& folder) {
    const auto [found, is_new] = listings_.try_emplace(folder);
    Listing& list = found->second;
    if (!is_new) return list;
    list.folders.push_back(folder);
    std::size_t entries = 0;
    for (std::size_t at = 0; at < list.folders.size() && !list.cut_short; ++at) {
        std::vector<std::string> below;
        std::error_code error;
        for (fs::directory_iterator entry(list.folders[at], error), end; !error && entry != end;
             entry.increment(error)) {
            list.cut_short = ++entries > most_entries;
            if (list.cut_short) break;
            std::error_code ignored;
            // A linked folder is not entered: it could be a loop, or lead to the whole disk.
            if (entry->is_symlink(ignored) || !entry->is_directory(ignored)) {
                list.folders_of_name[entry->path().filename()].push_back(at);
            } else if (entry->path().filename() != ".git") {
                below.push_back(entry->path());
            }
        }
        std::sort(below.begin(), below.end());
        list.folders.insert(list.folders.end(), below.begin(), below.end());
    }
    return list;
}

std::vector<std::string> SourceFinder::files_named(std::string_view name, const std::string& folder) {
    const Listing& list = listing(folder);
    std::vector<std::string> paths;
    const auto found = list.folders_of_name.find(std::string(name));
    if (found == list.folders_of_name.end()) return paths;
    for (const std::size_t at : found->second) {
        std::string path = fs::path(list.folders[at]) / name;
        if (is_regular(path)) paths.push_back(std::move(path));
    }
    return paths;
}

std::optional<std::string> SourceFinder::find(const std::string& recorded, const std::vector<std::string>& folders) {
    if (recorded.starts_with('/') && is_regular(recorded)) return recorded;
    const std::string normal = fs::path(recorded).lexically_normal();
    const std::vector<std::string_view> parts = split(normal, '/');
    std::vector<SourceCandidate> candidates;
    for (std::size_t at = 0; at < folders.size(); ++at) {
        for (const std::string& path : files_named(base_name(normal), folders[at])) {
            candidates.push_back(
                {path, parts.size() - common_tail_parts(parts, path), at, std::count(path.begin(), path.end(), '/')});
        }
    }
    const auto best = std::min_element(candidates.begin(), candidates.end(),
                                       [](const auto& a, const auto& b) { return a.rank() < b.rank(); });
    if (best == candidates.end()) return std::nullopt;
    const bool in_doubt = std::any_of(best + 1, candidates.end(), [&](const SourceCandidate& other) {
        return other.rank() == best->rank() &&
               read_file(other.path, most_source_bytes) != read_file(best->path, most_source_bytes);
    });
    if (in_doubt) return std::nullopt;
    return best->path;
}

bool SourceFinder::add_snippet(Frame& frame, const std::vector<std::string>& folders) {
    const auto path = frame.line == 0 || frame.file.empty() ? std::nullopt : find(frame.file, folders);
    if (!path) return false;
    if (*path != last_path_) {
        last_text_ = decode_text(read_file(*path, most_source_bytes).value_or(""));
        last_path_ = *path;
        last_line_starts_.clear();
        for (std::size_t at = 0; at < last_text_.size();
             at = std::min(last_text_.find('\n', at), last_text_.size()) + 1)
            last_line_starts_.push_back(at);
    }
    if (frame.line > last_line_starts_.size()) return false;
    frame.snippet_first_line = std::max(frame.line, snippet_margin_lines + 1) - snippet_margin_lines;
    const std::size_t last = std::min<std::size_t>(frame.line + snippet_margin_lines, last_line_starts_.size());
    std::vector<std::string> quoted;
    for (std::size_t number = frame.snippet_first_line; number <= last; ++number) {
        std::string_view line =
            std::string_view(last_text_).substr(last_line_starts_[number - 1], most_snippet_line_bytes);
        line = line.substr(0, line.find('\n'));
        if (line.ends_with('\r')) line.remove_suffix(1);
        quoted.emplace_back(line);
    }
    frame.snippet = join(quoted, "\n");
    return true;
}

std::vector<std::string> SourceFinder::folders_cut_short() const {
    std::vector<std::string> folders;
    for (const auto& [folder, list] : listings_) {
        if (list.cut_short) folders.push_back(folder);
    }
    return folders;
}

std::string source_line(const Frame& frame) {
    const std::vector<std::string_view> lines = split(frame.snippet, '\n');
    const std::uint64_t at = frame.line - frame.snippet_first_line;
    return at < lines.size() ? std::string(trim(lines[at])) : std::string();
}

}  // namespace npudiag::kit
