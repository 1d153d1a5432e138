#include "read_logs.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>

#include "file_reader.hpp"
#include "flood_filter.hpp"
#include "npudiag/kit/log_time.hpp"
#include "npudiag/kit/parallel.hpp"
#include "recent_messages.hpp"
#include "take.hpp"

namespace npudiag::kit {
namespace logs {
namespace {

// Files are read side by side, and their messages delivered in order. A file that is ahead of its turn keeps a
// small backlog; if that fills, its thread waits for the turn.
class OrderedReading {
public:
    OrderedReading(const std::vector<LogFile>& files, const std::vector<std::string>& machines,
                   const OnMessage& on_message, bool reads_blocks)
        : files_(files),
          on_message_(on_message),
          machines_(machines),
          reads_blocks_(reads_blocks),
          backlogs_(files.size()),
          found_(files.size()) {}

    void read(std::size_t at, std::uint64_t text_bytes, const LogQuery& query, const Search& search) {
        constexpr std::size_t most_backlog_bytes = std::size_t{256} << 10U;
        std::size_t backlog_bytes = 0;
        const std::uint64_t machine = std::hash<std::string>()(machines_[at]);
        FileReader reader(files_[at], text_bytes, query, [&](HeldMessage& message) {
            message.fingerprint = query.keep_repeats || message.fingerprint == 0 ? 0 : message.fingerprint ^ machine;
            if (turn_ != at && backlog_bytes < most_backlog_bytes) {
                backlog_bytes += sizeof message + message.text.size() + message.original->size();
                backlogs_[at].push_back(message);
                return;
            }
            catch_up(at);
            deliver(message);
        });
        if (query.floods.may_thin_out && text_bytes > wholly_read_bytes) {
            FloodFilter filter(query, reader, [&] {
                catch_up(at);
                return query.floods.may_thin_out();
            });
            search(files_[at], [&](const Line& line) { return filter.read(line); });
            filter.finish();
        } else {
            search(files_[at], [&](const Line& line) { return reader.read(line); });
        }
        found_[at] = reader.finish();
    }

    void finish(std::size_t at) {
        catch_up(at);
        backlogs_[at].shrink_to_fit();
        first_speaker_ += static_cast<SpeakerId>(found_[at].speakers.size());
        const std::lock_guard lock(mutex_);
        turn_ = at + 1;
        turn_changed_.notify_all();
    }

    // If `step` throws, no turn will come for those who wait: they get the same exception.
    template <class Step>
    void guard(Step step) {
        try {
            step();
        } catch (...) {
            const std::lock_guard lock(mutex_);
            if (!failure_) failure_ = std::current_exception();
            turn_changed_.notify_all();
            throw;
        }
    }

    Speakers resolve(const ReadTail& read_tail) {
        return resolve_speakers(files_, machines_, std::move(found_), read_tail);
    }

private:
    void catch_up(std::size_t at) {
        if (turn_ != at) {
            std::unique_lock lock(mutex_);
            turn_changed_.wait(lock, [&] { return turn_ == at || failure_; });
            if (failure_) std::rethrow_exception(failure_);
        }
        for (HeldMessage& message : backlogs_[at]) deliver(message);
        backlogs_[at].clear();
    }

    void deliver(HeldMessage& message) {
        Message& fields = message.fields;
        fields.speaker += first_speaker_;
        if (const auto first =
                message.fingerprint != 0 ? recent_.note(message.fingerprint, fields.speaker) : std::nullopt) {
            // A headline has its time in whole seconds only. A parent with no tag of its own may quote the block.
            fields.is_repeat = reads_blocks_ && first == fields.speaker && fields.level == LogLevel::none &&
                               !(fields.in_block && message.tag.empty());
            if (!fields.is_repeat) return;
        } else if (message.fingerprint != 0) {
            // Those that it stands for are its repeats.
            fields.stands_for = 1;
        }
        on_message_(message.view());
    }

    const std::vector<LogFile>& files_;
    const OnMessage& on_message_;
    const std::vector<std::string>& machines_;
    bool reads_blocks_;
    std::vector<std::vector<HeldMessage>> backlogs_;
    std::vector<FileSpeakers> found_;

    // Only the file whose turn it is touches these two.
    RecentMessages recent_;
    SpeakerId first_speaker_ = 0;

    std::mutex mutex_;
    std::condition_variable turn_changed_;
    std::atomic<std::size_t> turn_ = 0;
    std::exception_ptr failure_;
};

bool is_console(const LogFile& file) { return !is_plain_plog(file); }

bool holds_a_literal(const std::vector<LogFile>& files, const LogSource& source, const LogQuery& of_plogs,
                     const LogQuery& of_consoles, unsigned jobs) {
    const Search search_plog = source.make_search(of_plogs.literals, is_plain_plog);
    const Search search_console = source.make_search(of_consoles.literals, is_console);
    std::atomic<bool> is_found = false;
    const auto stop = [&](const Line& /*line*/) {
        is_found = true;
        return Next::stop;
    };
    const auto look = [&](std::size_t at) {
        if (!is_found) (is_console(files[at]) ? search_console : search_plog)(files[at], stop);
    };
    run_in_order(files.size(), jobs, std::size_t{jobs} * 2, look, [](std::size_t /*at*/) {});
    return is_found;
}

}  // namespace

Speakers read_files(const std::vector<LogFile>& files, const std::vector<std::string>& machines,
                    const LogSource& source, const LogQuery& query, const OnMessage& on_message, unsigned jobs) {
    LogQuery whole = query;
    whole.literals.insert(whole.literals.end(), query.console_literals.begin(), query.console_literals.end());
    const bool reads_blocks = query.lines_after > 0;
    const auto seems_small = [&](const LogFile& file) {
        return reads_blocks && is_console(file) && file.size_bytes <= wholly_read_bytes && !file.is_compressed;
    };
    std::vector<std::string> literals = FileReader::literals_to_search(whole, false);
    const Search search_plog = std::ranges::any_of(files, is_plain_plog)
                                   ? source.make_search(FileReader::literals_to_search(query, true), is_plain_plog)
                                   : nullptr;
    const Search search_console =
        source.make_search(literals, [&](const LogFile& file) { return is_console(file) && !seems_small(file); });
    // The first line with a space opens a window that never closes.
    literals.emplace_back(" ");
    const Search search_small = reads_blocks ? source.make_search(literals, seems_small) : nullptr;
    if (!query.needs_lives && !holds_a_literal(files, source, query, whole, jobs)) return {{}, files.size()};

    OrderedReading reading(files, machines, on_message, reads_blocks);
    const auto read = [&](std::size_t at) {
        if (!is_console(files[at])) return reading.read(at, 0, query, search_plog);
        const std::uint64_t text_bytes = reads_blocks ? source.text_size_bytes(files[at]) : 0;
        reading.read(at, text_bytes, whole,
                     reads_blocks && text_bytes <= wholly_read_bytes ? search_small : search_console);
    };
    run_in_order(
        files.size(), jobs, std::size_t{jobs} * 2, [&](std::size_t at) { reading.guard([&] { read(at); }); },
        [&](std::size_t at) { reading.guard([&] { reading.finish(at); }); });
    return reading.resolve(source.read_tail);
}

}  // namespace logs

Place Message::place() const {
    return {std::string(file), line, piece, std::string(time), time.empty() ? find_clock(original) : ""};
}

Evidence Message::evidence(std::string_view part, std::string label) const {
    constexpr std::size_t longest_bytes = 16384;
    constexpr std::size_t sample_bytes = 40;
    constexpr std::size_t longest_wrapping_bytes = 1024;
    // A whole log may be one line. Each of its messages would then search, and keep, the text of all the others.
    const bool shares_its_line = original.size() > text.size() + longest_wrapping_bytes;
    const std::string_view quoted = shares_its_line && contains(text, part) ? text : original;
    // The part may stand in an earlier message of the line too, so look from this one's start.
    const std::size_t start = quoted.find(text.substr(0, sample_bytes));
    std::size_t mark = quoted.find(part, start == logs::npos ? 0 : start);
    if (mark == logs::npos) mark = quoted.find(part);
    const bool marked = !part.empty() && mark != logs::npos;
    const std::size_t cut = marked && quoted.size() > longest_bytes ? mark - std::min(mark, longest_bytes / 2) : 0;

    Evidence made{std::string(file), line, std::string(quoted.substr(cut, longest_bytes)), offset};
    if (marked) {
        made.mark_begin = mark - cut;
        made.mark_size = std::min(part.size(), made.text.size() - made.mark_begin);
        made.label = std::move(label);
    }
    return made;
}

}  // namespace npudiag::kit
