#include "file_reader.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <span>
#include <utility>

#include "life_lines.hpp"
#include "line_parts.hpp"
#include "look_back.hpp"
#include "npudiag/kit/work_done.hpp"
#include "prompts.hpp"
#include "quotation.hpp"
#include "take.hpp"

namespace npudiag::kit::logs {
namespace {

// A log viewer puts lines of its own between the two.
constexpr std::uint64_t viewer_reach_lines = 6;
constexpr std::size_t longest_joined_bytes = std::size_t{1} << 20U;
constexpr std::size_t most_lines_between_parts = 64;

std::uint64_t fingerprint_of(std::uint64_t owner, std::string_view time, std::string_view text) {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    const std::hash<std::string_view> hash;
    return ((((owner * odd) + hash(time)) * odd) + hash(text)) | 1U;
}

// A parent that quotes the line may put words before the headline, and after the last line of the block.
std::string_view quoted_part(std::string_view text) {
    const std::size_t headline = find_part(text, "function error:");
    if (headline != npos) text.remove_prefix(headline);
    return text.substr(0, find_part(text, quotation_end));
}

using Marks = FileReader::Marks;

// They follow those of life and launch, and precede those of a lead.
constexpr std::array<std::pair<std::string_view, bool Marks::*>, 5> mark_literals{
    {{", Device:", &Marks::who},
     {"[ERROR] ", &Marks::error},
     {" stdout P ", &Marks::partial},
     {" stderr P ", &Marks::partial},
     {block_end_marker, &Marks::block_end}}};
constexpr std::size_t lead_literal_count = 20;

}  // namespace

const Message& HeldMessage::view() {
    fields.text = text;
    fields.time = time;
    fields.module = module;
    fields.tag = tag;
    fields.origin = origin;
    fields.original = *original;
    return fields;
}

std::vector<std::string> FileReader::literals_to_search(const LogQuery& query, bool in_plain_plog) {
    std::vector<std::string> all = query.literals;
    all.insert(all.end(), life_literals().begin(), life_literals().end());
    if (in_plain_plog) return all;
    all.insert(all.end(), launch_literals().begin(), launch_literals().end());
    for (const auto& [words, mark] : mark_literals) all.emplace_back(words);
    // Spelt out with a digit, as the search is much slower for anything under 7 bytes.
    for (char digit = '0'; digit <= '9'; ++digit) {
        all.push_back(std::string("[PID: ") + digit);
        all.push_back(std::string(": 202") + digit + '-');
    }
    return all;
}

bool is_plain_plog(const LogFile& file) { return pid_in_file_name(file.path) && parse_plog_start(file.head); }

FileReader::FileReader(const LogFile& file, std::uint64_t text_bytes, const LogQuery& query, Emit emit)
    : file_(file),
      text_bytes_(text_bytes),
      query_(query),
      first_launch_literal_(query.literals.size() + life_literals().size()),
      first_mark_literal_(first_launch_literal_ + launch_literals().size()),
      emit_(std::move(emit)),
      plain_plog_(is_plain_plog(file)),
      starts_as_plog_(parse_plog_start(file.head).has_value()),
      book_(file) {}

Marks FileReader::marks_of(const Line& line) const {
    Marks marks;
    for (const std::uint32_t literal : std::span(line.literals, line.literal_count)) {
        if (literal < query_.literals.size()) continue;
        if (literal < first_mark_literal_) {
            (literal < first_launch_literal_ ? marks.life : marks.launch) = true;
        } else if (const std::size_t mark = literal - first_mark_literal_; mark < mark_literals.size()) {
            marks.*mark_literals.at(mark).second = true;
        } else if (mark < mark_literals.size() + lead_literal_count) {
            marks.lead = true;
        }
    }
    return marks;
}

Next FileReader::read_in_flood(const Line& line, std::uint64_t stands_for) {
    is_in_flood_ = true;
    stands_for_ = stands_for;
    const Next next = read(line);
    is_in_flood_ = false;
    stands_for_ = 1;
    return next;
}

Next FileReader::read(const Line& line) {
    // The search cannot jump to the log's end, which may hold no literal, so the lines up to it are passed over here.
    const bool seeks_end = missing_signs_of_work_ > 0 && !is_in_flood_;
    if (seeks_end && line.literal_count == 0 && !needs_next_line() && !is_near_end(line)) return Next::line;
    // A terminal or an editor may double every line end.
    if (!line.text.empty() && !join_partial(line)) read_whole(line);
    return needs_next_line() || (missing_signs_of_work_ > 0 && !is_in_flood_) ? Next::line : Next::match;
}

bool FileReader::needs_next_line() const {
    return wants_next_ || (window_lines_ > 0 && !is_in_flood_) || !joined_.empty() || book_.awaits_launch();
}

bool FileReader::is_near_end(const Line& line) const { return line.offset + wholly_read_bytes >= text_bytes_; }

// Gives whether the line is within a window. Only so many lines are read for the sake of windows.
bool FileReader::move_window(const Line& line) {
    constexpr std::uint64_t most_window_lines = 100'000;
    constexpr std::uint32_t narrow_window_lines = 3;
    constexpr std::uint32_t signs_of_survival = 3;
    if (query_.lines_after == 0 || plain_plog_) return false;
    const bool is_at_end = is_near_end(line);
    // No block follows a line of the kernel, and a system log is long.
    const bool opens =
        line.literal_count > 0 && line.literals[0] < query_.literals.size() && !is_kernel_line(line.text);
    const bool is_within = window_lines_ > 0 || opens || is_at_end;
    if (window_lines_ > 0 && !is_at_end) --window_lines_;
    const bool is_in_block = is_within && contains(line.text, "  File ");
    if (is_in_block) missing_signs_of_work_ = signs_of_survival;
    if (is_within && missing_signs_of_work_ > 0 && shows_work_done(line.text)) --missing_signs_of_work_;
    if (is_at_end || opens || is_in_block)
        window_lines_ = ++lines_in_windows_ < most_window_lines ? query_.lines_after : narrow_window_lines;
    lines_in_windows_ += is_within ? 1 : 0;
    return is_within;
}

FileSpeakers FileReader::finish() {
    while (!joined_.empty()) read_joined();
    release_before(UINT64_MAX);
    return book_.finish();
}

bool FileReader::join_partial(const Line& line) {
    const std::optional<LinePart> part = line_part(line.text);
    const auto is_between_parts = [&] { return !joined_.empty() && (!part || part->stream != joined_stream_); };
    if (is_between_parts() && part && !is_in_flood_ && waiting_.size() < most_lines_between_parts) {
        waiting_.push_back({line,
                            std::string(line.text),
                            std::string(line.before),
                            {line.literals, line.literals + line.literal_count}});
        return true;
    }
    while (is_between_parts()) read_joined();
    if (part && joined_.empty() && goes_on_with_data(line)) return true;
    // In a flood, the next line that is read need not be the next of the log.
    if (!part || (joined_.empty() && (!part->goes_on || is_in_flood_))) return false;
    if (joined_.empty()) {
        joined_start_ = line;
        joined_before_ = line.before;
        joined_ = line.text;
        joined_tail_bytes_ = part->tail_bytes;
        joined_stream_ = part->stream;
    } else {
        joined_.insert(joined_.size() - joined_tail_bytes_, part->payload);
    }
    if (!part->goes_on || joined_.size() > longest_joined_bytes) read_joined();
    return true;
}

void FileReader::read_joined() {
    if (joined_.empty()) return;
    // A literal may span the cut, so the search's own answer does not do.
    std::vector<std::uint32_t> literals;
    const std::vector<std::string> searched = literals_to_search(query_, plain_plog_);
    for (std::uint32_t index = 0; index < searched.size(); ++index) {
        if (contains(joined_, searched[index])) literals.push_back(index);
    }
    read_whole({joined_, joined_start_.number, joined_start_.offset, joined_before_, literals.data(), literals.size()});
    joined_.clear();
    for (const WaitingLine& waiting : std::exchange(waiting_, {})) {
        const Line line{waiting.text,   waiting.place.number,    waiting.place.offset,
                        waiting.before, waiting.literals.data(), waiting.literals.size()};
        if (!join_partial(line)) read_whole(line);
    }
}

void FileReader::read_whole(const Line& line) {
    release_before(line.number - std::min(line.number, plain_plog_ ? 0 : claim_reach_lines));
    followed_ = wants_next_ ? followed_ + 1 : 0;
    wants_next_ = false;
    original_.reset();
    marks_ = marks_of(line);
    is_in_window_ = is_in_flood_ || move_window(line);
    if (book_.awaits_launch()) book_.read_after_end(line);
    const std::string_view own_text = plain_plog_ ? line.text : before_prompt(line.text);
    split_pieces(decode_line(own_text, decoded_), pieces_);

    // Later pieces keep the tag and header of earlier ones, unless they have their own.
    Tag tag;
    std::optional<PlogHeader> header;
    LogLevel level = LogLevel::none;
    bool is_first = true;
    for (std::uint32_t index = 0; index < pieces_.size(); ++index) {
        Piece piece{pieces_[index], index, unwrap(pieces_[index])};
        if (index == 0) tag.origin = piece.unwrapped.tag.origin;
        if (!piece.unwrapped.tag.name.empty()) tag = piece.unwrapped.tag;
        if (piece.unwrapped.level != LogLevel::none) level = piece.unwrapped.level;
        piece.unwrapped.level = level;
        piece.unwrapped.tag = tag;
        piece.own_tag = tag.name;
        if (std::optional<PlogHeader> own = parse_plog_header(piece.unwrapped.text)) {
            header = own;
            piece.unwrapped.text = own->rest;
            if (!plain_plog_ && own->pid && own->level == LogLevel::error) book_.add_error_header(*own->pid, own->time);
        } else if (index == 0) {
            header = plain_plog_ ? header_above(line.before)
                                 : header_above_in_console(line.before, piece.raw, starts_as_plog_);
        } else if (marks_.who && find_who(piece.unwrapped.text)) {
            header.reset();
        }
        piece.header = header;
        piece.is_first = is_first;
        is_first = is_first && piece.unwrapped.text.empty();
        if (pieces_.size() == 1 || !piece.unwrapped.text.empty())
            read_piece(line, piece, pieces_.size() == 1 && own_text.size() == line.text.size());
    }
}

// It stays among the spare ones until it is held.
HeldMessage& FileReader::fresh_message() {
    if (spare_.empty()) spare_.push_back(std::make_unique<HeldMessage>());
    HeldMessage& message = *spare_.back();
    message.fields.literals.clear();
    message.fields.level = LogLevel::none;
    message.fields.in_block = message.fields.is_repeat = false;
    message.time.clear();
    message.module.clear();
    message.fingerprint = 0;
    return message;
}

void FileReader::read_piece(const Line& line, Piece& piece, bool is_whole_line) {
    HeldMessage& message = fresh_message();
    for (std::size_t at = 0; at < line.literal_count && line.literals[at] < query_.literals.size(); ++at) {
        const std::uint32_t literal = line.literals[at];
        if (is_whole_line || contains(piece.raw, query_.literals[literal])) message.fields.literals.push_back(literal);
    }
    const bool wanted = followed_ > 0 || is_in_window_ || !message.fields.literals.empty();
    const bool tells_of_life = marks_.life;
    if (marks_.launch) book_.read_launch_line(launch_line_of(piece.raw), piece.unwrapped.tag, line);
    if (piece.header) {
        if (!wanted && !tells_of_life) return;
        const bool starts = tells_of_life && is_start_line(piece.unwrapped.text);
        message.fields.speaker = book_.under_header(piece.unwrapped.tag, *piece.header, starts, line);
        if (tells_of_life) read_life_line(piece.unwrapped.text, piece.header->time, book_[message.fields.speaker]);
        if (!wanted) return;
        message.fields.level = piece.header->level;
        message.module = piece.header->module;
        message.time = piece.header->time;
        message.fingerprint = fingerprint_of(static_cast<std::uint64_t>(piece.header->pid.value_or(0)),
                                             piece.header->time, piece.unwrapped.text);
        // Lines that continue one header may be equal, as the registers of two cores are.
        if (piece.unwrapped.text.data() != piece.header->rest.data())
            message.fingerprint += 2 * (line.offset + piece.index);
    } else if (wanted && piece.unwrapped.tag.name.empty() && is_kernel_line(line.text)) {
        message.fields.speaker = book_.of_kernel(line);
    } else {
        message.fingerprint = follow_console(line, piece, message.fields);
        if (tells_of_life) read_life_line(piece.unwrapped.text, {}, book_[message.fields.speaker]);
        if (!wanted) return;
        if (file_.is_named && !has_shown_work_ && shows_work_done(piece.unwrapped.text)) {
            has_shown_work_ = true;
            book_.note_work(message.fields.speaker, line);
        }
        message.time = book_[message.fields.speaker].last_time;
    }
    hold(line, piece);
}

// Sets the speaker of a line that has no plog header, and gives its fingerprint.
std::uint64_t FileReader::follow_console(const Line& line, Piece& piece, Message& message) {
    const std::string_view text = piece.unwrapped.text;
    // A plain plog is not searched for these, so those that turn up in one do not count.
    const std::optional<WhoLine> who = marks_.who ? find_who(text) : std::nullopt;
    const std::optional<Lead> lead = marks_.lead ? find_lead(text) : std::nullopt;
    if (!plain_plog_) continue_open_block(line, piece, who || lead);

    Tag& tag = piece.unwrapped.tag;
    // torch prefixes the traceback with the rank, but not the line with which torch_npu then exits.
    if (who && who->rank && tag.name.empty()) tag.name = book_.tag_of_rank(*who->rank);
    const Position announced_before = who ? book_.announced_at(tag.name) : Position();
    const Position here{line.number, piece.index};
    message.speaker = who    ? book_.of_who_line(tag, *who, contains(text, "ERR99999"), line, here)
                      : lead ? book_.of_lead(tag, *lead, line, here)
                             : book_.of_bare_line(tag, line);
    if (who && lead) message.speaker = book_.of_lead(tag, *lead, line, here);
    const Speaker& speaker = book_[message.speaker];
    const std::uint64_t owner =
        speaker.pid ? static_cast<std::uint64_t>(*speaker.pid) : fingerprint_of(0, {}, tag.name);
    if (who) {
        claim_line_before(line, piece, *who, message.speaker, announced_before);
        return who->time.empty() ? 0 : fingerprint_of(owner, who->time, text);
    }
    message.in_block = !speaker.last_time.empty() && (lead || piece.unwrapped.indented || contains(text, "[FUNC:"));
    return message.in_block ? fingerprint_of(owner, speaker.last_time, quoted_part(text)) : 0;
}

// Gives a bare line the tag of the `[rank3]:[W914 ...` line above it. Only lines that the reader always looks at
// may change what it remembers.
void FileReader::continue_open_block(const Line& line, Piece& piece, bool announces) {
    Tag& tag = piece.unwrapped.tag;
    if (tag.opens_block && announces) open_block_tag_ = tag.name;
    if (tag.name.empty()) {
        const std::optional<std::string> above = open_block_above(line.before);
        if (above && announces) open_block_tag_ = *above;
        const std::string& name = above ? *above : open_block_tag_;
        if (!name.empty()) {
            tag.name = book_.kept_tag(name);
            tag.rank = id_after(name, "rank");
        }
    }
    if (marks_.block_end && contains(piece.raw, block_end_marker)) open_block_tag_.clear();
}

// The line just before a `(PID:n,` line, within its tag, is the headline of the same error.
void FileReader::claim_line_before(const Line& line, const Piece& piece, const WhoLine& who, SpeakerId speaker,
                                   Position not_up_to) {
    std::optional<TagAbove> found_above;
    const auto above = [&] {
        if (!found_above) found_above = find_tag_above(line.before, piece.unwrapped.tag.name, piece.own_tag);
        return *found_above;
    };
    for (const std::unique_ptr<HeldMessage>& owned : std::views::reverse(held_)) {
        HeldMessage& held = *owned;
        if (Position(held.fields.line, held.fields.piece) <= not_up_to) break;
        if (held.fields.level != LogLevel::none) continue;
        if (book_[held.fields.speaker].tag != piece.unwrapped.tag.name) continue;
        const std::uint64_t distance = line.number - held.fields.line;
        const bool is_just_before =
            distance == 0 ? piece.index - held.fields.piece == 1
                          : held.is_last_piece && piece.is_first && (distance == 1 || distance <= above().distance);
        const bool is_claimed = is_just_before || (contains(held.text, "function error:") &&
                                                   (distance <= viewer_reach_lines || !above().found));
        if (!is_claimed) continue;
        held.fields.speaker = speaker;
        held.fields.in_block = false;
        held.time = book_[speaker].last_time;
        const auto owner = static_cast<std::uint64_t>(who.pid);
        held.fingerprint = who.time.empty() ? 0 : fingerprint_of(owner, who.time, quoted_part(held.text));
    }
}

void FileReader::hold(const Line& line, const Piece& piece) {
    HeldMessage& message = *held_.emplace_back(std::move(spare_.back()));
    spare_.pop_back();
    if (!original_) {
        original_ = message.original.use_count() == 1 ? message.original : std::make_shared<std::string>();
        *original_ = line.text;
    }
    message.original = original_;
    message.is_last_piece = piece.index + 1 == pieces_.size();
    message.text = piece.unwrapped.text;
    message.fields.followed = followed_;
    message.fields.lost_copies = piece.unwrapped.lost_copies;
    message.fields.file_index = file_.index;
    message.fields.file = file_.path;
    message.fields.line = line.number;
    message.fields.offset = line.offset;
    message.fields.piece = piece.index;
    message.tag = piece.unwrapped.tag.name;
    message.origin = piece.unwrapped.tag.origin;
    message.fields.logged = piece.unwrapped.level;
    message.fields.is_stamped = piece.unwrapped.is_stamped;
    message.fields.is_indented = piece.unwrapped.indented;
    message.fields.is_in_plog = plain_plog_;
    message.fields.launch = book_.launch();
    message.fields.is_in_flood = is_in_flood_;
    message.fields.stands_for = stands_for_;
    message.fields.ends_window = is_in_window_ && !is_in_flood_ && window_lines_ == 0 && message.is_last_piece;
    if (query_.wants_next && query_.wants_next(message.view())) wants_next_ = true;
}

void FileReader::release_before(std::uint64_t line_number) {
    while (!held_.empty() && held_.front()->fields.line < line_number) {
        constexpr std::size_t longest_spare_bytes = 4096;
        emit_(*held_.front());
        if (held_.front()->original->size() <= longest_spare_bytes) spare_.push_back(std::move(held_.front()));
        held_.pop_front();
    }
}

}  // namespace npudiag::kit::logs
