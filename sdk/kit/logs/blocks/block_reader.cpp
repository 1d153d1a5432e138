// Gives each line to its writer's open block, or lets it open one.
#include <algorithm>
#include <map>
#include <set>

#include "fates.hpp"
#include "last_warning.hpp"
#include "machine_lines.hpp"
#include "plog_bursts.hpp"

namespace npudiag::kit {

using namespace logs;

namespace {

// Other processes' lines, with no tag to tell them by, that may stand inside a traceback.
constexpr int most_foreign_lines = 12;
constexpr std::size_t most_pids = 1U << 16U;

std::unique_ptr<Grammar> open_block(const Said& line, const Above& above, bool is_error, Author author) {
    if (auto opened = open_traceback(line, above)) return opened;
    const bool may_be_others = opens_other_programs_block(line);
    for (const auto open : {open_diagnostic, open_cann_error, open_crash, open_launcher}) {
        if (!may_be_others && open != open_cann_error) continue;
        if (auto opened = open(line)) return opened;
    }
    return is_error || author == Author::job ? open_error_line(line, is_error) : nullptr;
}

}  // namespace

class BlockReader::State {
public:
    explicit State(OnEpisode on_episode) : fates_(std::move(on_episode)), bursts_(fates_), last_warning_(fates_) {}

    std::uint64_t read(const Message& message, bool is_error) {
        if (message.is_in_flood) return is_error ? last_error_episode_ : 0;
        const std::pair log(message.file_index, message.launch);
        if (std::exchange(log_, log) != log) end_log();
        author_ = authors_.of(message);
        if (message.is_in_plog) return author_ == Author::machine ? 0 : bursts_.read(message);
        const std::uint64_t episode = author_ == Author::machine ? 0 : read_console(message, is_error);
        if (is_error && episode != 0) fates_.insist(last_error_episode_ = episode);
        if (message.ends_window) {
            close_all();
            fates_.skip();
            last_warning_.forget();
        }
        return episode;
    }

    void end_log() {
        close_all();
        fates_.end_log();
        bursts_.end_log();
        last_warning_.end_log();
        told_to_stop_.clear();
        kills_itself_ = false;
    }

private:
    struct Writer {
        std::unique_ptr<Grammar> open{};
        std::uint64_t episode = 0;
        int foreign_lines = 0;
        Above above{};
    };

    std::uint64_t read_console(const Message& message, bool is_error) {
        const Said line = said_in(message);
        const std::string name = name_of_writer(line);
        if (const auto pid = id_after(line.text, "Sending process "); pid && told_to_stop_.size() < most_pids)
            told_to_stop_.insert(*pid);
        kills_itself_ = kills_itself_ || line.text.starts_with("Daemon is killing");
        Writer& writer = writers_[name];
        const Taken taken = writer.open ? writer.open->take_line(line) : Taken::no;
        if (taken == Taken::maybe && ++writer.foreign_lines <= most_foreign_lines && !open_launcher(line) &&
            !open_crash(line)) {
            if (const Sign sign = sign_in(line); sign == Sign::exit) fates_.see(name, sign);
            return writer.episode;
        }
        if (taken == Taken::yes) {
            fates_.extend(writer.episode);
            writer.foreign_lines = 0;
        } else {
            close(writer);
            if (auto opened = open_block(line, writer.above, is_error, author_)) start(name, writer, std::move(opened));
        }
        // An exception's message may go on as CANN's block.
        if (writer.open && !writer.open->block.exception.empty() && writer.open->block.place.line == message.line &&
            writer.open->block.place.piece == message.piece) {
            if (auto inner = open_cann_error(line)) start(name, writer, std::move(inner));
        }
        if (!line.text.empty()) writer.above = {std::string(utf8_prefix(line.text, 200)), line.level != LogLevel::none};
        if (writer.open) return writer.episode;
        const Sign sign = sign_in(line);
        fates_.see(name, sign);
        if (author_ == Author::job) last_warning_.see(line, sign);
        return 0;
    }

    // Some loggers tag only the first line of what they print.
    std::string name_of_writer(const Said& line) {
        std::string name = std::string(line.message.tag) + '\n' + std::string(line.message.origin);
        const bool has_prefix = !line.message.tag.empty() || line.message.is_stamped || line.level != LogLevel::none;
        if (has_prefix) {
            const bool tags_each_line = line.message.tag.starts_with("rank") ||
                                        line.message.tag.starts_with("default") || contains(line.message.tag, "pid=");
            last_prefixed_ = tags_each_line ? "" : name;
            return name;
        }
        const auto last = writers_.find(last_prefixed_);
        return last != writers_.end() && last->second.open &&
                       last_prefixed_.ends_with('\n' + std::string(line.message.origin))
                   ? last_prefixed_
                   : name;
    }

    void start(const std::string& name, Writer& writer, std::unique_ptr<Grammar> opened) {
        close(writer);
        last_warning_.forget();
        writer.episode = fates_.open(name, opened->block.kind, opened->block.is_chained);
        writer.open = std::move(opened);
    }

    void close(Writer& writer) {
        if (!writer.open) return;
        writer.open->finish();
        // torchrun kills the workers that do not stop when told to, and MindIE kills itself after any failure.
        Block& block = writer.open->block;
        if (block.signal == "SIGKILL" && (kills_itself_ || (block.pid && told_to_stop_.contains(*block.pid)))) {
            block.signal.clear();
            block.clarity = Clarity::relay;
        }
        fates_.add(writer.episode, *writer.open);
        writer.open.reset();
        writer.foreign_lines = 0;
    }

    void close_all() {
        std::vector<Writer*> open;
        open.reserve(writers_.size());
        for (auto& [name, writer] : writers_) open.push_back(&writer);
        std::ranges::sort(open, {}, &Writer::episode);
        for (Writer* writer : open) close(*writer);
        writers_.clear();
        last_prefixed_.clear();
    }

    Authors authors_;
    Author author_ = Author::job;  // of the line that is being read
    Fates fates_;
    PlogBursts bursts_;
    LastWarning last_warning_;
    std::pair<std::size_t, std::uint64_t> log_;
    std::map<std::string, Writer> writers_;
    std::string last_prefixed_;
    std::uint64_t last_error_episode_ = 0;
    std::set<std::int64_t> told_to_stop_;
    bool kills_itself_ = false;
};

void BlockReader::add_to(LogQuery& query) {
    for (const char* words : {"Traceback (most recent call last)",
                              "Error: ",
                              "Error：",
                              "Exception: ",
                              "Exception ignored",
                              "--- Logging error",
                              "ERROR ",
                              "ERROR]",
                              "ERROR:",
                              "CRITICAL",
                              " error: ",
                              "CMake Error",
                              "undefined reference to",
                              "EXCEPTION STREAM",
                              "Inner Error!",
                              "[FUNC:",
                              "Segmentation fault",
                              "Exception in thread \"main\"",
                              "(core dumped)",
                              "terminate called ",
                              " Killed  ",
                              "Bus error",
                              "KeyboardInterrupt",
                              "(exitcode: ",
                              "Root Cause (first",
                              "Failures:",
                              "return code",
                              "exit code",
                              "non-zero code",
                              "exited on signal",
                              "CANCELLED AT",
                              "died unexpectedly",
                              "Failed to ",
                              " failed, ",
                              "Sending process ",
                              "received by PID",
                              "signal=SIGTERM",
                              "Shutdown initiated",
                              "SIGTERM received",
                              "Shutting down"})
        query.console_literals.emplace_back(words);
    query.lines_after = 400;
}

BlockReader::BlockReader(OnEpisode on_episode) : state_(std::make_unique<State>(std::move(on_episode))) {}
BlockReader::~BlockReader() = default;
std::uint64_t BlockReader::read(const Message& message, bool is_error) { return state_->read(message, is_error); }
void BlockReader::finish() { state_->end_log(); }

}  // namespace npudiag::kit
