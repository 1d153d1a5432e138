#include "pid_starts.hpp"

#include <algorithm>
#include <array>

#include "look_back.hpp"
#include "npudiag/kit/log_time.hpp"
#include "take.hpp"

namespace npudiag::kit::logs {
namespace {

// A process's other files may begin just before its start line.
constexpr std::int64_t start_line_delay_s = 2;
// No program starts, loads CANN and fails again sooner.
constexpr std::int64_t shortest_run_s = 10;
constexpr std::int64_t same_start_gap_s = 10 * minute_s;
// A process that has failed may still wait for a collective, until HCCL's default timeout is up.
constexpr std::int64_t longest_ending_s = 40 * minute_s;
constexpr std::int64_t widest_zone_s = 15 * hour_s;
// Containers often log in UTC on a host that is 8 hours ahead.
constexpr std::int64_t usual_zone_s = 8 * hour_s;

// CANN opens the next file of a process only when the last is full, and 1 MiB is the least that may be set.
bool may_be_full(const LogFile& plog) { return plog.size_bytes >= (plog.is_compressed ? 20'000U : 1'000'000U); }

// Healthy processes log errors too, such as of a feature that the chip lacks, but none of a device or its memory.
bool tells_of_failed_call(std::string_view text) {
    constexpr std::array signs{"ErrCode=507",    "ErrCode=207001",  "result = 507", "result = 207001",
                               "execute failed", "Task run failed", "EI0002",       "EL0004"};
    return contains(text, "[ERROR] ") &&
           std::ranges::any_of(signs, [&](const char* sign) { return contains(text, sign); });
}

bool is_after_ending(std::int64_t gap_s) {
    return gap_s > longest_ending_s && std::abs(gap_s - usual_zone_s) > minute_s;
}

std::int64_t last_time_s(std::string_view tail) {
    const std::optional<PlogHeader> last = header_above(tail);
    return last ? seconds_of(last->time).value_or(0) : 0;
}

}  // namespace

void PidStarts::add(Sign sighting) {
    const std::optional<std::int64_t> at_s = seconds_of(sighting.time);
    if (!at_s) return;
    sighting.at_s = *at_s - (sighting.kind == Sign::Kind::start_line ? start_line_delay_s : 0);
    sightings_.push_back(std::move(sighting));
}

bool PidStarts::Start::has_stopped_at_errors(const ReadTail& read_tail) const {
    if (error_plog == nullptr) return false;
    const std::int64_t ending_s = has_failed ? longest_ending_s : minute_s;
    return run_plog == nullptr || last_time_s(read_tail(*run_plog)) <= errors_end_s + ending_s;
}

bool PidStarts::Start::is_over_at_console(const Sign& sighting, const ReadTail& read_tail) const {
    const std::int64_t gap_s = sighting.at_s - last_s;
    // A process exits once, though its teardown may log more.
    if (has_exited && gap_s > (sighting.speaker->has_exited ? shortest_run_s : same_start_gap_s)) return true;
    if (const auto known = consoles.find(sighting.file); known != consoles.end())
        return known->second != sighting.speaker->part || (!is_logged && gap_s > day_s);
    if (!is_after_ending(gap_s)) return false;
    if (!consoles.empty() && (!is_logged || gap_s > day_s)) return true;
    return (has_failed || gap_s > day_s) && has_stopped_at_errors(read_tail);
}

bool PidStarts::Start::is_over_at(const Sign& sighting, const ReadTail& read_tail) const {
    const std::int64_t gap_s = sighting.at_s - last_s;
    switch (sighting.kind) {
        case Sign::Kind::start_line:
            if (is_logged) return sighting.at_s > begin_s + start_line_delay_s;
            return gap_s > (has_failed || has_exited ? 0 : same_start_gap_s);
        case Sign::Kind::plog:
            if (!sighting.takes_device || (run_plog != nullptr && may_be_full(*run_plog))) return false;
            return has_failed ? gap_s > 0 : !is_logged && run_plog != nullptr && gap_s > shortest_run_s;
        case Sign::Kind::error_plog:
            if (has_exited && is_after_ending(gap_s)) return true;
            if (error_plog == nullptr) return !is_logged && !consoles.empty() && gap_s > day_s;
            if (may_be_full(*error_plog)) return false;
            return has_failed ? gap_s > shortest_run_s : !is_logged && gap_s > same_start_gap_s;
        case Sign::Kind::copied_errors: return !is_logged && gap_s > day_s;
        case Sign::Kind::console: break;
    }
    return is_over_at_console(sighting, read_tail);
}

void PidStarts::settle(const ReadTail& read_tail) {
    std::ranges::stable_sort(sightings_, {}, [](const Sign& one) { return std::pair(one.at_s, one.kind); });
    for (const Sign& sighting : sightings_) {
        if (starts_.empty() || starts_.back().is_over_at(sighting, read_tail))
            starts_.push_back({starts_.empty() ? "" : sighting.time, sighting.at_s});
        Start& start = starts_.back();
        start.last_s = std::max({start.last_s, sighting.at_s, seconds_of(sighting.until).value_or(0)});
        start.is_logged = start.is_logged || sighting.kind == Sign::Kind::start_line;
        if (sighting.kind == Sign::Kind::plog && !contains(sighting.file->path, "security/")) {
            start.run_plog = sighting.file;
        } else if (sighting.kind == Sign::Kind::error_plog) {
            const std::string tail = read_tail(*sighting.file);
            start.error_plog = sighting.file;
            start.has_failed = tells_of_failed_call(tail);
            start.errors_end_s = std::max(sighting.at_s, last_time_s(tail));
            start.last_s = std::max(start.last_s, start.errors_end_s);
        } else if (sighting.kind == Sign::Kind::console) {
            start.has_exited = start.has_exited || sighting.speaker->has_exited;
            start.consoles[sighting.file] = sighting.speaker->part;
            of_speaker_[sighting.speaker] = starts_.size() - 1;
            of_part_.try_emplace({sighting.file, sighting.speaker->part}, starts_.size() - 1);
        }
    }
    sightings_ = {};
}

const PidStarts::Start& PidStarts::start_at(std::optional<std::int64_t> at_s) const {
    const auto next = at_s ? std::ranges::upper_bound(starts_, *at_s, {}, &Start::begin_s) : starts_.end();
    return next == starts_.begin() ? *next : *(next - 1);
}

std::string PidStarts::start_in_plog(const std::string& time) const {
    return starts_.empty() ? "" : start_at(seconds_of(time)).id;
}

std::string PidStarts::start_in_console(const LogFile& file, const Speaker& speaker, bool has_one_part) const {
    if (const auto own = of_speaker_.find(&speaker); own != of_speaker_.end()) return starts_[own->second].id;
    if (const auto part = of_part_.find({&file, speaker.part}); part != of_part_.end()) return starts_[part->second].id;
    std::string unseen_elsewhere = std::string(file.path) + ':' + std::to_string(speaker.part);
    if (starts_.empty()) return speaker.part == 0 ? "" : unseen_elsewhere;

    const std::optional<std::int64_t> at_s = seconds_near(speaker.life.first_seen, starts_.back().begin_s);
    const Start& start = start_at(at_s);
    const bool is_too_early =
        at_s && start.is_logged && *at_s < start.begin_s - (has_one_part ? widest_zone_s : same_start_gap_s);
    const bool is_too_late = at_s && start.error_plog != nullptr && *at_s > start.last_s + day_s;
    return is_too_early || is_too_late || start.consoles.contains(&file) ? unseen_elsewhere : start.id;
}

bool PidStarts::is_of_other_time(const LogFile& console, const FilePart& part) const {
    if (starts_.empty()) return false;
    const Start& last = starts_.back();
    if (const auto begin_s = seconds_near(part.clock, last.last_s)) {
        if (*begin_s > last.last_s + day_s) return last.error_plog != nullptr || last.has_exited;
        const std::int64_t in_utc_s = *begin_s - usual_zone_s;
        const bool fits_by_zone = in_utc_s >= last.begin_s - same_start_gap_s && in_utc_s <= last.last_s + minute_s;
        return (last.has_failed || last.has_exited) && *begin_s > last.last_s + hour_s && !fits_by_zone;
    }
    // No line is later than its file.
    const LogFile* plog = last.error_plog != nullptr ? last.error_plog : last.run_plog;
    if (plog != nullptr && console.modified_s != 0 &&
        console.modified_s + day_s < std::min(last.begin_s, plog->modified_s))
        return true;
    if (last.error_plog == nullptr) return false;
    // A copy has the time of its copying, so the files' times count only if the plog still has its own.
    const std::int64_t plog_s = last.error_plog->modified_s;
    return std::abs(plog_s - last.last_s) < day_s && console.modified_s > plog_s + day_s;
}

}  // namespace npudiag::kit::logs
