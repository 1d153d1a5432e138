#include "forms/restore.hpp"

#include <algorithm>
#include <map>

#include "forms/cr_lines.hpp"
#include "forms/own_reports.hpp"
#include "forms/restored_text.hpp"
#include "input/content.hpp"
#include "input/sniff.hpp"
#include "npudiag/abi.h"
#include "npudiag/kit/encoding.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/say.hpp"
#include "system/signals.hpp"

namespace npudiag::host {
namespace {

// The forms are restored in memory.
constexpr std::size_t largest_restored_bytes = 64U << 20U;
// Pastes are small and few, and lie near the top of a folder. Of any other log only the start is tried, so that a tree
// of logs is not read twice for their sake.
constexpr std::size_t largest_paste_bytes = 4U << 20U;
constexpr std::size_t most_pastes = 64;
constexpr std::size_t tried_start_bytes = 16U << 10U;

// Their lines become empty, so that the others keep their numbers.
bool drop_own_reports(std::string& text) {
    const std::vector<ByteRange> reports = find_own_reports(text);
    if (reports.empty()) return false;
    std::string rest;
    std::size_t done = 0;
    for (const ByteRange& report : reports) {
        const std::string_view lines = std::string_view(text).substr(report.begin, report.end - report.begin);
        rest.append(text, done, report.begin - done)
            .append(static_cast<std::size_t>(std::ranges::count(lines, '\n')), '\n');
        done = report.end;
    }
    text = std::move(rest.append(text, done));
    return true;
}

// A report's own wrapping must not pass for a terminal's.
std::optional<RestoredText> restored_paste(std::string text) {
    const bool had_reports = drop_own_reports(text);
    for (const auto form : {page_text, oldest_first, without_line_numbers, unwrapped_lines}) {
        if (std::optional<RestoredText> restored = form(text)) {
            restored->had_reports = had_reports;
            return restored;
        }
    }
    return std::nullopt;
}

class Restorer {
public:
    Restorer(IndexedInput& input, const InputLimits& limits, Scratch& scratch, PassedOver& remarks)
        : input_(input), limits_(limits), scratch_(scratch), remarks_(remarks) {}

    void restore(InputFile& file) {
        if (file.text_kind == TextKind::log) restore_line_ends(file);
        try {
            if (const std::optional<RestoredText> restored = restored_text(file)) replace_lines(file, *restored);
        } catch (const kit::JsonError& error) {
            file.text_kind = TextKind::log;
            input_.problems.push_back({file.path,
                                       say("{path} is no whole JSON ({cause}), so it was read as plain text.",
                                           {{"path", file.path}, {"cause", Text(error.what())}}),
                                       phrase("Save or export it again.")});
        }
    }

private:
    // The copies of packed logs share the limit on what is unpacked.
    void restore_line_ends(InputFile& file) {
        const std::uint64_t most_bytes = limits_.unpacked_bytes - std::min(unpacked_bytes_, limits_.unpacked_bytes);
        if (!has_cr_line_ends(file, most_bytes)) return;
        file.lines_path = scratch_.new_folder() + "/lines";
        file.lines_bytes = copy_with_lf_line_ends(file, most_bytes, file.lines_path);
        if ((file.flags & NPUDIAG_FILE_COMPRESSED) != 0) unpacked_bytes_ += file.lines_bytes;
    }

    std::optional<RestoredText> restored_text(InputFile& file) {
        const bool is_notebook = without_compression_suffix(file.path).ends_with(".ipynb");
        const bool is_a_log = file.text_kind == TextKind::log;
        if (!is_notebook && !is_a_log && file.text_kind != TextKind::table) return std::nullopt;
        if (is_notebook || may_be_export(read(file, sniff_bytes))) {
            if (const std::optional<std::string> text = read_to_restore(file))
                return is_notebook ? notebook_outputs(*text) : exported_lines(*text);
            file.text_kind = TextKind::log;
            return std::nullopt;
        }
        if (!is_a_log) return std::nullopt;
        const InputFile lines = file.as_lines();
        const bool may_be_paste = (file.flags & NPUDIAG_FILE_NAMED) != 0 || ++pastes_ <= most_pastes;
        std::optional<std::string> text = may_be_paste ? read_whole(lines, largest_paste_bytes) : std::nullopt;
        if (!text && starts_as_a_paste(lines)) text = read_to_restore(lines);
        return text ? restored_paste(std::move(*text)) : std::nullopt;
    }

    bool starts_as_a_paste(const InputFile& file) const {
        std::string start = read(file, tried_start_bytes);
        if (const std::size_t end = start.rfind('\n'); end != std::string::npos) start.resize(end + 1);
        return restored_paste(std::move(start)).has_value();
    }

    std::optional<std::string> read_to_restore(const InputFile& file) {
        std::optional<std::string> text = read_whole(file, largest_restored_bytes);
        if (!text) {
            remarks_.add(phrase("These files seem to be notebooks, exports, pages or wrapped by a terminal. They are "
                                "damaged or over 64 MiB, so they were read as plain text, from the top: {names}."),
                         file.path);
        }
        return text;
    }

    std::string read(const InputFile& file, std::size_t most_bytes) const {
        std::string bytes(most_bytes, '\0');
        bytes.resize(Content(file, limits_.unpacked_bytes).read(0, bytes.data(), bytes.size()));
        return kit::decode_text(bytes);
    }

    // Nothing if it is larger, or damaged: the search will name the damage.
    std::optional<std::string> read_whole(const InputFile& file, std::size_t most_bytes) const {
        if (file.size_bytes > most_bytes) return std::nullopt;
        Content content(file, limits_.unpacked_bytes);
        std::string bytes;
        for (std::size_t step = file.size_bytes + 1, got = step; got == step && bytes.size() <= most_bytes;) {
            const std::size_t had = bytes.size();
            bytes.resize(had + step);
            got = content.read(had, bytes.data() + had, step);
            bytes.resize(had + got);
        }
        if (bytes.size() > most_bytes || content.problem()) return std::nullopt;
        return kit::decode_text(bytes);
    }

    void replace_lines(InputFile& file, const RestoredText& restored) {
        file.lines_path = scratch_.new_folder() + "/lines";
        file.lines_bytes = restored.lines.size();
        file.text_kind = TextKind::log;
        kit::write_file(file.lines_path, restored.lines);
        if (restored.remark != nullptr) remarks_.add(restored.remark, file.path);
        if (restored.had_reports) remarks_.add(remark_on_own_reports, file.path);
    }

    IndexedInput& input_;
    const InputLimits& limits_;
    Scratch& scratch_;
    PassedOver& remarks_;
    std::size_t pastes_ = 0;
    std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace

void restore_logs(IndexedInput& input, const InputLimits& limits, Scratch& scratch, PassedOver& remarks) {
    FileTable& files = input.index.files;
    std::map<std::ptrdiff_t, std::vector<std::size_t>> texts_by_depth;
    for (std::size_t at = 0; at < files.size(); ++at) {
        const npudiag_file& file = files.entry(at);
        if ((file.flags & NPUDIAG_FILE_TEXT) != 0 && file.size_bytes > 0)
            texts_by_depth[std::ranges::count(std::string_view(file.path), '/')].push_back(at);
    }
    Restorer restorer(input, limits, scratch, remarks);
    for (const auto& [depth, texts] : texts_by_depth) {
        for (const std::size_t at : texts) {
            throw_if_interrupted();
            files.update(at, [&](InputFile& file) { restorer.restore(file); });
        }
    }
}

}  // namespace npudiag::host
