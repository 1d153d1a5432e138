#include "pipeline/evidence_context.hpp"

#include <algorithm>
#include <map>

#include "input/content.hpp"
#include "input/line_search.hpp"
#include "npudiag/finding.hpp"
#include "npudiag/kit/encoding.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/kit/text.hpp"

namespace npudiag::host {
namespace {

constexpr std::uint64_t lines_each_side = 2;
constexpr std::size_t most_cited_lines = 2000;
constexpr std::size_t most_line_bytes = 1024;
constexpr std::uint64_t window_bytes = 4096;
// Without an offset that can be trusted, a file is read from its start: only a small one is worth it.
constexpr std::uint64_t most_reread_bytes = 4U << 20U;

using CitedLines = std::map<std::uint64_t, std::optional<std::uint64_t>>;  // line to offset

std::map<std::string, CitedLines> cited_lines(Database& database) {
    std::map<std::string, CitedLines> by_file;
    std::size_t count = 0;
    Statement row = database.query(
        "SELECT evidence FROM ranking JOIN findings ON id = finding_id ORDER BY rank LIMIT ?", most_cited_lines);
    while (count < most_cited_lines && row.next()) {
        const Json items = kit::parse_json(row.text(0));
        for (const Json& item : items.items()) {
            const Evidence evidence = Evidence::from_json(item);
            if (evidence.line != 0 && count++ < most_cited_lines)
                by_file[evidence.file][evidence.line] = evidence.offset;
        }
    }
    return by_file;
}

class ContextWriter {
public:
    ContextWriter(StoreWriter& store, const InputLimits& limits)
        : insert_(store.database().prepare("INSERT OR IGNORE INTO context VALUES (?,?,?)")),
          masker_(store.masker()),
          limits_(limits) {}

    void add(const InputFile& file, const CitedLines& lines) {
        Content content(file, limits_.unpacked_bytes);
        const bool can_seek = (file.flags & NPUDIAG_FILE_COMPRESSED) == 0 && kit::utf16_encoding(file.head) == nullptr;
        if (can_seek && std::ranges::all_of(lines, [](const auto& line) { return line.second.has_value(); })) {
            for (const auto& [line, offset] : lines) add_around(file, content, line, *offset);
        } else {
            copy_lines(file, content, 0, most_reread_bytes, 1, lines);
        }
    }

private:
    void add_around(const InputFile& file, Content& content, std::uint64_t line, std::uint64_t offset) {
        const std::uint64_t start = offset - std::min(offset, window_bytes);
        std::string above(offset - start, '\0');
        above.resize(content.read(start, above.data(), above.size()));
        if (!above.ends_with('\n') && line != 1) return;
        std::size_t begin = above.size();
        std::uint64_t lines_above = 0;
        // Only its first line shows that the rest of a private key is one.
        const std::uint64_t wanted = kit::contains(above, "-----BEGIN") ? UINT64_MAX : lines_each_side;
        for (; begin > 0 && lines_above < std::min(wanted, line - 1); ++lines_above) {
            const std::size_t earlier = begin > 1 ? above.rfind('\n', begin - 2) + 1 : 0;
            // The window's first line is whole only at the top of the file.
            if (earlier == 0 && start > 0) break;
            begin = earlier;
        }
        copy_lines(file, content, start + begin, offset + 4 * window_bytes, line - lines_above, {{line, offset}});
    }

    void copy_lines(const InputFile& file, Content& content, std::uint64_t begin, std::uint64_t end,
                    std::uint64_t first_number, const CitedLines& wanted) {
        const std::string path = masker_.masked(to_valid_utf8(file.path));
        const auto source = [&](char* buffer, std::size_t size) {
            const std::size_t got = content.read(begin, buffer, std::min<std::uint64_t>(size, end - begin));
            begin += got;
            return got;
        };
        search_lines(source, nullptr, {limits_.line_bytes, window_bytes},
                     [&](const npudiag_line& line) -> npudiag_next {
                         const std::uint64_t number = first_number + line.number - 1;
                         const auto near = wanted.lower_bound(number - std::min(number, lines_each_side));
                         if (near == wanted.end()) return NPUDIAG_STOP;
                         if (near->first <= number + lines_each_side) {
                             insert_.run(path, number, to_valid_utf8(utf8_prefix(masked(line), most_line_bytes)));
                         }
                         return NPUDIAG_NEXT_MATCH;
                     });
    }

    // Before it is cut, which may part a secret from what gives it away.
    std::string masked(const npudiag_line& line) {
        const std::string_view text(line.text, line.text_size);
        const std::string_view above(line.before, line.before_size);
        if (!kit::contains(above, "-----BEGIN")) return masker_.masked(text);
        const std::size_t key = above.rfind("-----BEGIN");
        return masker_.masked(std::string(above.substr(key)).append(text)).substr(above.size() - key);
    }

    Statement insert_;
    CredentialMasker& masker_;
    InputLimits limits_;
};

}  // namespace

void store_evidence_context(StoreWriter& store, const InputIndex& index, const InputLimits& limits) {
    const auto by_file = cited_lines(store.database());
    ContextWriter writer(store, limits);
    for (const InputFile& file : index.files) {
        if ((file.flags & NPUDIAG_FILE_TEXT) == 0) continue;
        const std::string path = to_valid_utf8(file.path);
        auto cited = by_file.find(path);
        // A download may be named after its signed URL.
        if (cited == by_file.end() && store.masker().has_found_any()) cited = by_file.find(store.masker().masked(path));
        if (cited != by_file.end()) writer.add(file.as_lines(), cited->second);
    }
}

}  // namespace npudiag::host
