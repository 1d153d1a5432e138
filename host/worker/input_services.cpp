#include "worker/input_services.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

#include "forms/own_reports.hpp"
#include "input/line_search.hpp"
#include "input/text_sample.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "plugin/abi_structs.hpp"

namespace npudiag::host {
namespace {

void raise_to(std::atomic<std::uint64_t>& value, std::uint64_t least) {
    for (std::uint64_t seen = value; seen < least && !value.compare_exchange_weak(seen, least);) {
    }
}

bool is_short(const InputIndex& index) {
    constexpr std::size_t most_files = 4;
    if (index.files.size() > most_files) return false;
    return std::ranges::all_of(std::views::iota(std::size_t{0}, index.files.size()), [&](std::size_t at) {
        const npudiag_file& file = index.files.entry(at);
        return file.size_bytes <= LiteralSet::most_short_text_bytes && (file.flags & NPUDIAG_FILE_COMPRESSED) == 0;
    });
}

}  // namespace

InputServices::InputServices(const InputIndex& index, const InputLimits& limits, Channel& channel)
    : index_(index), limits_(limits), channel_(channel), sweeper_(index.files.bytes()), reach_(index.files.size()) {}

npudiag_status InputServices::open(std::uint64_t file_index, npudiag_reader** reader) {
    if (reader == nullptr) throw AbiViolation(phrase("called open with no place for the reader"));
    std::unique_ptr<npudiag_reader> opened(
        new npudiag_reader{*this, file_index, {file_at(file_index), limits_.unpacked_bytes}});
    raise_to(reach_[file_index], 1);
    const npudiag_status status = status_of(*opened);
    *reader = status == NPUDIAG_OK ? opened.release() : nullptr;
    return status;
}

npudiag_status InputServices::read(npudiag_reader& reader, std::uint64_t offset, char* buffer, std::uint64_t size,
                                   std::uint64_t& size_read) {
    size_read = 0;
    if (channel_.cancelled()) return NPUDIAG_CANCELLED;
    size_read = reader.content.read(offset, buffer, size);
    count_read(reader.file_index, offset + size_read, size_read);
    return size_read == size ? NPUDIAG_OK : status_of(reader);
}

const npudiag_matcher* InputServices::make_matcher(const char* const* literals, std::uint64_t count) {
    std::vector<std::string> texts;
    texts.reserve(std::min<std::uint64_t>(count, 1U << 16U));
    for (std::uint64_t at = 0; at < count; ++at) {
        const std::string& text = texts.emplace_back(or_empty(literals[at]));
        if (text.empty() || kit::contains(text, "\n"))
            throw AbiViolation(phrase("searched for a literal that is empty or holds LF"));
    }
    const std::lock_guard lock(mutex_);
    return &matchers_.emplace_back(npudiag_matcher{{std::move(texts)}});
}

void InputServices::expect_search(const npudiag_matcher* matcher, std::span<const std::uint64_t> file_indexes) {
    if (matcher == nullptr) return;
    const std::lock_guard lock(mutex_);
    matcher->planned.names_files = true;
    for (const std::uint64_t file_index : file_indexes) {
        check_file_index(file_index);
        matcher->planned.add_file(file_index);
    }
}

npudiag_status InputServices::search(std::uint64_t file_index, const npudiag_matcher* matcher,
                                     npudiag_line_callback callback, void* user) {
    if (callback == nullptr) throw AbiViolation(phrase("called search with no callback"));
    const InputFile lines = file_at(file_index).as_lines();
    const LineHandler on_line = [&](const npudiag_line& line) { return callback(user, &line); };
    raise_to(reach_[file_index], 1);
    if (matcher != nullptr) {
        if (const std::optional<npudiag_status> status = replay(file_index, *matcher, on_line)) return *status;
    }
    if (channel_.cancelled()) return NPUDIAG_CANCELLED;
    npudiag_reader reader{*this, file_index, {lines, limits_.unpacked_bytes}};
    FileText text(reader.content, counter_of_reads(file_index));
    const LiteralSet* literals = matcher != nullptr ? &own_set_of(*matcher) : nullptr;
    SearchedText searched(text, matcher != nullptr && text.can_seek() && lines.size_bytes > SearchSizes().block_bytes);
    const BlockCheck check{matcher != nullptr ? static_cast<std::uint32_t>(matcher->planned.literals.size()) : 0,
                           std::bind_front(&SearchedText::starts_anew, &searched)};
    const std::uint64_t split_line = search_text(std::bind_front(&SearchedText::read, &searched), text.start(),
                                                 literals, {limits_.line_bytes}, on_line, check)
                                         .first_torn_line;
    if (searched.had_reports()) channel_.send(RemarkMessage{remark_on_own_reports, true});
    if (split_line != 0) {
        const std::string& path = file_at(file_index).path;
        channel_.send(
            InputProblem{path,
                         say("{path} has a line of more than {size} (line {line}); it was read in pieces, and a "
                             "message that spans two may be missed.",
                             {{"path", path}, {"size", kit::size_in_words(limits_.line_bytes)}, {"line", split_line}}),
                         phrase("Raise --max-line-length.")});
    }
    return channel_.cancelled() ? NPUDIAG_CANCELLED : status_of(reader);
}

std::uint64_t InputServices::text_size(std::uint64_t file_index) {
    const InputFile lines = file_at(file_index).as_lines();
    if (const std::optional<HitFileReader>& found = hit_file(); found && !channel_.cancelled()) {
        if (const std::optional<FileHits> hits = found->of(file_index)) return hits->text_end;
    }
    // If it is damaged, the search will say so.
    Content content(lines, limits_.unpacked_bytes);
    FileText text(content, counter_of_reads(file_index));
    if (text.can_seek()) return lines.size_bytes;
    std::vector<char> block(SearchSizes().block_bytes);
    std::uint64_t end = text.start();
    while (const std::size_t got = text.read(end, block.data(), block.size())) end += got;
    return end;
}

std::optional<npudiag_status> InputServices::replay(std::uint64_t file_index, const npudiag_matcher& matcher,
                                                    const LineHandler& on_line) {
    const std::optional<HitFileReader>& found = hit_file();
    const std::optional<FileHits> hits = found && !channel_.cancelled() ? found->of(file_index) : std::nullopt;
    if (!found || !hits) return std::nullopt;
    std::unique_lock lock(mutex_);
    const auto [known, is_new] = matcher.places.try_emplace(hits->literals.offset);
    std::optional<LiteralPlaces>& places = known->second;
    if (is_new) places = places_of_literals(*found, *hits, matcher.planned.literals);
    lock.unlock();
    if (!places) return std::nullopt;

    // Most files have no hit, and need not be opened.
    const InputFile lines = file_at(file_index).as_lines();
    std::unique_ptr<npudiag_reader> reader;
    std::unique_ptr<FileText> text;
    const auto open_text = [&] {
        if (text) return;
        // NOLINTNEXTLINE(modernize-make-unique): Content cannot be moved, so it needs braces.
        reader.reset(new npudiag_reader{*this, file_index, {lines, limits_.unpacked_bytes}});
        text = std::make_unique<FileText>(reader->content, counter_of_reads(file_index));
    };
    const auto read_text = [&](std::uint64_t offset, char* buffer, std::size_t size) {
        open_text();
        return text->read(offset, buffer, size);
    };
    const Replayed replayed = replay_hits(*found, *hits, *places, read_text, limits_.line_bytes, on_line);
    if (channel_.cancelled()) return NPUDIAG_CANCELLED;
    if (replayed == Replayed::to_the_end) raise_to(reach_[file_index], 1 + hits->content_bytes);
    if (replayed == Replayed::text_differs) {
        open_text();
        reader->content.note_change();
    }
    return reader ? status_of(*reader) : NPUDIAG_OK;
}

// The first call tells the host of every matcher so far, and waits for the shared search.
const std::optional<HitFileReader>& InputServices::hit_file() {
    const std::lock_guard lock(mutex_);
    if (hit_file_ || !channel_.shares_search()) return hit_file_;
    SearchPlan plan;
    for (const npudiag_matcher& matcher : matchers_) {
        if (matcher.planned.can_be_shared() && plan.searches.size() < SearchPlan::most_searches)
            plan.searches.push_back(matcher.planned);
    }
    if (!plan.searches.empty()) hit_file_.emplace(channel_.share_search(std::move(plan)));
    return hit_file_;
}

const LiteralSet& InputServices::own_set_of(const npudiag_matcher& matcher) {
    const std::lock_guard lock(mutex_);
    if (matcher.own_set) return *matcher.own_set;
    const PlannedSearch& planned = matcher.planned;
    std::vector<std::string> literals = planned.literals;
    if (is_short(index_)) return matcher.own_set.emplace(LiteralSet::for_short_text(std::move(literals)));
    literals.insert(literals.end(), signs_of_reports().begin(), signs_of_reports().end());
    return matcher.own_set.emplace(std::move(literals), sample_text(index_, [&](std::size_t at) {
                                       return planned.names_files ? planned.names(at)
                                                                  : is_log(index_.files.entry(at).flags);
                                   }));
}

void InputServices::count_read(std::uint64_t file_index, std::uint64_t end, std::uint64_t size) {
    if (size > 0) raise_to(reach_[file_index], 1 + end);
    bytes_moved_ += size;
    if (tells_progress_ && channel_.progress_is_due())
        channel_.send(ProgressMessage{say("{size} read", {{"size", kit::size_in_words(bytes_moved_)}})});
}

FileText::OnRead InputServices::counter_of_reads(std::uint64_t file_index) {
    return [this, file_index](std::uint64_t end, std::size_t size) {
        count_read(file_index, end, size);
        return !channel_.cancelled();
    };
}

std::uint64_t InputServices::files_read() const {
    return static_cast<std::uint64_t>(std::ranges::count_if(reach_, [](const auto& reach) { return reach > 0; }));
}

std::uint64_t InputServices::bytes_read() const {
    std::uint64_t sum = 0;
    for (const auto& reach : reach_) sum += reach > 0 ? reach - 1 : 0;
    return sum;
}

void InputServices::check_file_index(std::uint64_t file_index) const {
    if (file_index >= index_.files.size())
        throw AbiViolation(say("asked for file {file_index} of {files}",
                               {{"file_index", file_index}, {"files", index_.files.size()}}));
}

InputFile InputServices::file_at(std::uint64_t file_index) const {
    check_file_index(file_index);
    return index_.files[file_index];
}

npudiag_status InputServices::status_of(npudiag_reader& reader) {
    if (!reader.content.problem()) return NPUDIAG_OK;
    if (!std::exchange(reader.problem_is_sent, true)) channel_.send(*reader.content.problem());
    return NPUDIAG_DAMAGED;
}

}  // namespace npudiag::host
