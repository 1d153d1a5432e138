#include "speaker_book.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "look_back.hpp"
#include "npudiag/kit/log_time.hpp"
#include "take.hpp"

namespace npudiag::kit::logs {
namespace {

// After such a silence, a pid or a banner may be that of another launch.
constexpr std::int64_t long_silence_s = 10 * minute_s;
// Longer than any timeout, and than a zone between two loggers.
constexpr std::int64_t next_days_s = 15 * hour_s;

// Either may lack its year. Nothing if one is missing.
std::optional<std::int64_t> seconds_between(std::string_view from, std::string_view to) {
    constexpr std::int64_t in_a_leap_year_s = 962409600;
    const std::int64_t near_s = seconds_of(from).value_or(seconds_of(to).value_or(in_a_leap_year_s));
    const std::optional<std::int64_t> from_s = seconds_near(from, near_s);
    const std::optional<std::int64_t> to_s = from_s ? seconds_near(to, *from_s) : std::nullopt;
    return to_s ? std::optional(*to_s - *from_s) : std::nullopt;
}

// Most lines come within a minute of the last, and parsing their times would cost more than the rest of reading them.
bool is_long_after(std::string_view from, std::string_view to) {
    constexpr std::size_t minute_size = 16;
    return from.substr(0, minute_size) != to.substr(0, minute_size) && seconds_between(from, to) > long_silence_s;
}

bool are_days_apart(std::string_view a, std::string_view b) {
    constexpr std::size_t date_size = 10;
    return a.substr(0, date_size) != b.substr(0, date_size) && std::abs(seconds_between(a, b).value_or(0)) > day_s;
}

std::string without_digits(std::string_view text) {
    std::string rest(text);
    std::erase_if(rest, is_digit);
    return rest;
}

// A program that is started again begins with the same words.
bool repeats_first_line(std::string_view head, std::string_view line) {
    constexpr std::size_t least_bytes = 12;
    const std::string first = without_digits(head.substr(0, head.find_first_of("\r\n")));
    return first.size() >= least_bytes && without_digits(line.substr(0, 2 * head.size())).starts_with(first);
}

// An export opens with JSON or with its columns' names. Its times are the log shipper's, and no line that is read has
// them.
std::string opening_clock(std::string_view head) {
    const std::string_view first = head.substr(0, head.find_first_of("\r\n"));
    const bool names_columns = first.find_first_of(",;\t") != std::string_view::npos && find_clock(first).empty();
    const bool is_json = first.starts_with('{') || first.starts_with("[{") || first == "[";
    return names_columns || is_json ? "" : find_clock(head);
}

// With no time in it, only its name tells a console from a saved table or list.
bool seems_a_console(const LogFile& file) {
    const std::string name = lower_case(base_name(file.path));
    const auto has = [&](std::string_view part) { return contains(name, part); };
    return !file.head.empty() && !is_kernel_line(file.head) && !file.head.starts_with("+--") &&
           std::ranges::any_of(std::array{".log", "log.", ".out", "out.", "output", ".err", "console"}, has);
}

void note_time(Life& life, std::string_view time) {
    if (time.empty()) return;
    if (life.first_seen.empty() || life.is_roughly_dated) life.first_seen = life.last_seen = time;
    life.is_roughly_dated = false;
    if (time > life.last_seen) life.last_seen = time;
}

}  // namespace

SpeakerBook::SpeakerBook(const LogFile& file) : file_(file), is_console_(!pid_in_file_name(file.path)) {
    found_.parts[0].clock = opening_clock(file.head);
    if (const std::optional<PlogHeader> first = parse_plog_start(file.head)) {
        found_.header_pid = first->pid;
        if (first->pid) part().pids.insert(*first->pid);
        found_.plog_time = has_year(part().clock) ? part().clock : time_in_file_name(file.path);
    }
    // A process that logs no error has lived too.
    if (!is_console_ && found_.header_pid) {
        note_time((*this)[speaker_of({}, found_.header_pid, {})].life, found_.plog_time);
    } else if (is_console_ && file.is_named && !found_.header_pid && !part().clock.empty()) {
        (*this)[of_bare_line({}, {.text = file.head, .number = 1})].life.works = true;
    }
}

SpeakerBook::TagState& SpeakerBook::state_of(std::string_view tag) {
    const auto known = tags_.find(tag);
    return known != tags_.end() ? known->second : tags_[std::string(tag)];
}

SpeakerId SpeakerBook::add_speaker(const Tag& tag, Id pid, const Line& line) {
    Speaker& speaker = found_.speakers.emplace_back(
        Speaker{.tag = std::string(tag.name), .pid = pid, .tag_rank = tag.rank, .part = found_.parts.rbegin()->first});
    Life& life = speaker.life;
    life.modified_s = file_.modified_s;
    if (is_console_) {
        life.consoles = {
            {std::string(file_.path), speaker.part, line.number, file_.is_named, launcher_ == Launcher::restarting}};
        life.first_seen = find_clock(line.text);
        // What stands above may be the end of an earlier job.
        if (life.first_seen.empty() && !has_exit_) life.first_seen = clock_above(line.before);
        if (life.first_seen.empty() && !has_exit_) life.first_seen = part().clock;
        life.last_seen = life.first_seen;
        life.is_roughly_dated = !life.first_seen.empty();
    }
    return static_cast<SpeakerId>(found_.speakers.size() - 1);
}

SpeakerId SpeakerBook::speaker_of(const Tag& tag, Id printed_pid, const Line& line) {
    const Id tag_pid = printed_pid ? std::nullopt : tag.pid;
    const auto known = speaker_ids_.find(std::tuple(tag.name, printed_pid, tag_pid));
    if (known != speaker_ids_.end()) return known->second;
    return speaker_ids_[Key(tag.name, printed_pid, tag_pid)] = add_speaker(tag, printed_pid, line);
}

SpeakerId SpeakerBook::under_header(const Tag& tag, const PlogHeader& header, bool is_start, const Line& line) {
    SpeakerId speaker = speaker_of(tag, header.pid, line);
    const Life& life = (*this)[speaker].life;
    const bool is_another = life.started.empty()
                                ? is_console_ && !life.is_roughly_dated && are_days_apart(life.last_seen, header.time)
                                : is_start && seconds_between(life.started, header.time) > minute_s;
    if (header.pid && is_another)
        speaker = speaker_ids_[Key(tag.name, header.pid, std::nullopt)] = add_speaker(tag, header.pid, line);
    note_time((*this)[speaker].life, header.time);
    return speaker;
}

SpeakerId SpeakerBook::announce(const Tag& tag, Id pid, std::string_view time, const Line& line, Position position) {
    TagState& state = state_of(tag.name);
    state.pid = pid;
    state.announced_at = position;
    SpeakerId speaker = speaker_of(tag, pid, line);
    const Speaker& known = (*this)[speaker];
    const bool is_after_exit = known.has_exited && seconds_between(known.exit_time, time) > 0;
    if (pid && known.announced && (is_after_exit || is_long_after(known.life.last_seen, time)))
        speaker = speaker_ids_[Key(tag.name, pid, std::nullopt)] = add_speaker(tag, pid, line);
    (*this)[speaker].announced = true;
    note_time((*this)[speaker].life, time);
    note_trouble(time);
    return speaker;
}

SpeakerId SpeakerBook::of_who_line(const Tag& tag, const WhoLine& who, bool is_exit, const Line& line,
                                   Position position) {
    const SpeakerId id = announce(tag, who.pid, who.time, line, position);
    Speaker& speaker = (*this)[id];
    if (speaker.first_time.empty()) speaker.first_time = who.time;
    if (who.device) speaker.device = who.device;
    if (who.rank) speaker.rank = who.rank;
    speaker.has_exited = speaker.has_exited || is_exit;
    state_of(tag.name).has_exited = is_exit;
    has_exit_ = has_exit_ || is_exit;

    const bool has_no_rank = !who.device && !who.rank && !tag.rank;
    if (is_exit) {
        speaker.exit_time = who.time;
        note_end(line, !who.rank && !tag.rank);
    }
    if (has_no_rank) part().pids_of_no_rank.insert(who.pid);
    // A launcher ends with such a line too, but the lines above it are its workers'.
    if (has_no_rank && launcher_ != Launcher::unseen) return id;
    part().pids.insert(who.pid);
    if (TagState& state = state_of(tag.name); !state.first_pid) {
        state.first_pid = who.pid;
        state.first_speaker = id;
    }
    return id;
}

std::string_view SpeakerBook::tag_of_rank(std::int64_t rank) const {
    const auto known = tags_.find("rank" + std::to_string(rank));
    return known != tags_.end() && known->second.has_traceback ? std::string_view(known->first) : std::string_view();
}

SpeakerId SpeakerBook::of_lead(const Tag& tag, const Lead& lead, const Line& line, Position position) {
    TagState& state = state_of(tag.name);
    const SpeakerId id = announce(tag, lead.pid ? lead.pid : state.pid, lead.time, line, position);
    if (lead.pid) part().pids.insert(*lead.pid);
    if (!state.first_pid) {
        state.first_pid = lead.pid;
        if (lead.pid) state.first_speaker = id;
    }
    if (lead.time.empty()) return id;
    Speaker& speaker = (*this)[id];
    if (speaker.last_time.empty()) speaker.first_time = lead.time;
    if (state.first_time.empty()) state.first_time = lead.time;
    speaker.last_time = lead.time;
    return id;
}

SpeakerId SpeakerBook::of_bare_line(const Tag& tag, const Line& line) {
    return speaker_of(tag, state_of(tag.name).pid, line);
}

// A system log spans many jobs, so each burst of its lines stands by itself.
SpeakerId SpeakerBook::of_kernel(const Line& line) {
    const std::string clock = find_clock(line.text);
    if (!kernel_ || is_long_after((*this)[*kernel_].life.first_seen, clock)) {
        kernel_ = add_speaker({}, std::nullopt, line);
        Life& life = (*this)[*kernel_].life;
        life.is_system = true;
        life.first_seen = life.last_seen = clock;
        life.consoles = {{std::string(file_.path), 0, line.number}};
    }
    return *kernel_;
}

void SpeakerBook::note_work(SpeakerId speaker, const Line& line) {
    Life& life = (*this)[speaker].life;
    life.works = true;
    if (!life.first_seen.empty()) return;
    life.first_seen = life.last_seen = find_clock(line.text);
    life.is_roughly_dated = !life.first_seen.empty();
}

void SpeakerBook::note_trouble(std::string_view time) {
    has_trouble_ = true;
    if (!time.empty()) trouble_time_ = time;
}

void SpeakerBook::add_error_header(std::int64_t pid, std::string_view time) {
    part().pids.insert(pid);
    note_trouble(time);
    if (!is_console_) return;
    std::vector<ErrorBurst>& bursts = found_.error_bursts[pid];
    if (bursts.empty() || are_days_apart(bursts.back().last_time, time)) bursts.push_back({std::string(time)});
    bursts.back().last_time = time;
}

void SpeakerBook::read_launch_line(LaunchLine kind, const Tag& tag, const Line& line) {
    switch (kind) {
        case LaunchLine::none: break;
        case LaunchLine::banner: read_banner(tag, line, false); break;
        case LaunchLine::node_banner: read_banner(tag, line, true); break;
        case LaunchLine::traceback: read_traceback(tag, line); break;
        case LaunchLine::worker_failed: launcher_ = Launcher::restarting; break;
        case LaunchLine::launcher_gave_up:
            launcher_ = Launcher::gave_up;
            note_end(line, true);
            break;
    }
}

void SpeakerBook::read_traceback(const Tag& tag, const Line& line) {
    const std::string own_clock = find_clock(line.text);
    // With no pid, only the logger's lines above can show that this error is another day's.
    if (is_console_ && part().pids.empty()) {
        const std::string clock = own_clock.empty() ? clock_above(line.before) : own_clock;
        if (seconds_between(traceback_clock_, clock) > next_days_s) begin_part(line, clock);
        traceback_clock_ = clock;
    }
    if (state_of(tag.name).has_exited) close_tag(tag.name);
    state_of(tag.name).has_traceback = true;
    note_trouble(own_clock);
}

void SpeakerBook::note_end(const Line& line, bool is_of_all) {
    constexpr std::uint64_t reach_lines = 64;
    // A paste of an error may go on with other logs. A log of its own begins with a time.
    if (!is_console_ || found_.parts.at(0).clock.empty() || found_.header_pid) return;
    end_clock_ = find_clock(line.text);
    if (end_clock_.empty()) end_clock_ = clock_above(line.before);
    has_ended_wholly_ = is_of_all;
    last_awaited_line_ = line.number + reach_lines;
}

void SpeakerBook::read_after_end(const Line& line) {
    if (line.number > last_awaited_line_) {
        last_awaited_line_ = 0;
        return;
    }
    const std::string clock = find_clock(line.text);
    const std::optional<std::int64_t> silence_s = seconds_between(end_clock_, clock);
    if (!silence_s || is_kernel_line(line.text) || parse_plog_header(unwrap(line.text).text)) return;
    const bool begins_anew = has_ended_wholly_ && repeats_first_line(file_.head, line.text);
    if (*silence_s > next_days_s || (begins_anew && *silence_s >= minute_s)) {
        begin_part(line, clock);
        (*this)[of_bare_line({}, line)].life.works = true;
    } else if (begins_anew) {
        // So soon, it is another process that goes on.
        last_awaited_line_ = 0;
    }
}

void SpeakerBook::begin_part(const Line& line, const std::string& clock) {
    close_part();
    found_.parts[line.number].clock = clock;
}

// One launch may print several banners, one for each machine or server. And a report may quote its error first.
void SpeakerBook::read_banner(const Tag& tag, const Line& line, bool is_of_one_node) {
    const std::string clock = find_clock(line.text);
    // Another machine may start just after a rank has failed.
    const std::int64_t least_s = is_of_one_node && launcher_ != Launcher::gave_up ? 2 * minute_s : 0;
    const bool follows_trouble = has_trouble_ && seconds_between(trouble_time_, clock).value_or(least_s) >= least_s;
    if (follows_trouble || (has_banner_ && is_long_after(part().clock, clock))) begin_part(line, clock);
    if (part().clock.empty()) part().clock = clock;
    has_banner_ = true;
    (*this)[of_bare_line(tag, line)].life.works = true;
}

// The lines before the tag's first pid take that pid.
void SpeakerBook::close_tag(std::string_view tag) {
    TagState& state = state_of(tag);
    auto at = speaker_ids_.lower_bound(std::tuple(tag, Id(), Id()));
    for (; at != speaker_ids_.end() && std::get<0>(at->first) == tag; at = speaker_ids_.erase(at)) {
        const auto& [name, printed_pid, tag_pid] = at->first;
        if (printed_pid) break;
        Speaker& speaker = (*this)[at->second];
        speaker.pid = state.first_pid ? state.first_pid : tag_pid;
        speaker.first_time = state.first_time;
        speaker.twin = state.first_speaker;
    }
    state = {};
}

void SpeakerBook::close_part() {
    for (const auto& [key, id] : speaker_ids_) state_of(std::get<0>(key));
    for (const auto& [name, state] : tags_) close_tag(name);
    speaker_ids_.clear();
    has_banner_ = has_trouble_ = has_exit_ = false;
    trouble_time_.clear();
    traceback_clock_.clear();
    last_awaited_line_ = 0;
    launcher_ = Launcher::unseen;
}

FileSpeakers SpeakerBook::finish() {
    if (is_console_ && file_.is_named && !found_.header_pid && seems_a_console(file_)) {
        if (found_.speakers.empty()) of_bare_line({}, {.text = file_.head, .number = 1});
        for (Speaker& speaker : found_.speakers) speaker.life.may_work = true;
    }
    close_part();
    return std::move(found_);
}

}  // namespace npudiag::kit::logs
