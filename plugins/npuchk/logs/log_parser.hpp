// One core's log, line by line, to its distinct errors. Memory grows with those, not with the log.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "logs/log_line.hpp"
#include "npudiag/input.hpp"

namespace npudiag::npuchk {

// The parser leaves `file` empty in each Evidence.

struct Buffer {
    std::uint64_t address = 0;
    std::uint64_t size_bytes = 0;
    std::string memory{};
    Evidence line{};
};

struct LeakList {
    std::uint64_t count = 0;
    std::uint64_t total_bytes = 0;
    std::vector<Buffer> first{};
};

// The first of equal errors, and their number.
struct LoggedError {
    ErrorLine parsed{};
    Evidence line{};
    std::uint64_t count = 1;
    std::vector<std::size_t> stack{};  // indexes of CoreLog::frames, innermost first
    bool stack_borrowed = false;
    // Of access errors only.
    std::string intrinsic{};
    Evidence instruction{};
    std::string memory{};
    std::optional<Buffer> buffer{};
    // Of ErrorLeak only.
    LeakList leaked{};
    // False if a skim could not see its buffer or its kind of memory.
    bool is_described = true;
};

struct FrameLine {
    LoggedFrame frame{};
    Evidence line{};
    std::string key{};  // LoggedFrame::key
};

// How much of the kernel the checker could see.
struct Coverage {
    std::uint64_t instructions = 0;
    bool has_vector_instruction = false;
    std::set<std::string> not_modelled{};  // a few of those that touch memory
};

struct CoreLog {
    std::vector<LoggedError> errors{};  // by line
    std::vector<FrameLine> frames{};    // each once, without the checker's and the system's
    Coverage coverage{};
    bool complete = false;
    std::string last_intrinsic{};
};

// A skim is fed far fewer lines, and describes each new error from the text just above it. It does not count the
// instructions, and may miss that there are vector instructions.
enum class Reading : std::uint8_t { whole, skim };

class LogParser {
public:
    explicit LogParser(Reading reading = Reading::whole) : reading_(reading) {}

    // A line that holds none of these may be left out, unless wants_next_line().
    static std::vector<std::string> literals(Reading reading);

    void feed(const Line& line);
    bool wants_next_line() const { return is_error_open_ || log_.complete || !waiting_for_memory_.empty(); }
    // A skim has met an error whose instruction is out of sight or among unclean lines, so the log must be read whole.
    bool is_lost() const { return is_lost_; }
    CoreLog finish();

private:
    using BufferKey = std::tuple<std::uint64_t, bool, std::uint64_t>;  // address, is persistent, size

    struct TextHash : std::hash<std::string_view> {
        using is_transparent = void;
    };
    // The index of each frame by its line; none for hidden frames.
    using Frames = std::unordered_map<std::string, std::optional<std::size_t>, TextHash, std::equal_to<>>;

    bool read_frame(const Line& line);
    void read_trace(const Line& line);
    void begin_block(const Line& line);
    void find_block_above(const Line& line);
    void read_text_above();
    void begin_error(ErrorLine&& parsed, const Line& line);
    void end_error();
    LoggedError described_open_error();
    void end_block();
    const std::string& key_of(const LoggedError& error);
    bool count_if_known(const LoggedError& error);
    void add_new(LoggedError error);
    void add_waiting(const std::vector<std::size_t>& stack);
    void describe_access(LoggedError& error) const;
    void on_access(std::string_view text);
    void on_buffer_event(std::string_view text, const Line& line);
    void on_received(std::string_view text);
    void on_leaked(std::string_view text);

    Reading reading_;
    bool is_lost_ = false;
    std::uint64_t last_line_of_block_ = 0;  // that is known to be of the current one

    CoreLog log_;
    std::unordered_map<std::string, std::size_t> error_indexes_;
    std::string key_;
    Frames frame_indexes_;
    std::vector<const Frames::value_type*> last_frames_;  // by depth
    std::size_t depth_ = 0;
    std::map<BufferKey, Buffer> buffers_;
    LeakList leaked_;

    // Nearly every error is a repeat, so these are reused, and hold only what tells that.
    LoggedError open_error_;
    std::string text_above_;
    bool is_error_open_ = false;  // its backtrace may still follow
    bool in_backtrace_ = false;

    // Of the current block.
    Evidence instruction_;
    std::string accesses_;  // `A N B type T`, one to a line; parsed only for an error
    std::vector<std::size_t> block_stack_;
    std::map<std::string, LoggedError> waiting_for_stack_;
    std::multimap<std::uint64_t, std::size_t> waiting_for_memory_;  // address to error index
};

}  // namespace npudiag::npuchk
