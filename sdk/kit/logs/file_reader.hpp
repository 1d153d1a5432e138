// Turns the lines that a search finds in one file into messages, and follows who is speaking.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "npudiag/input.hpp"
#include "npudiag/kit/log_reader.hpp"
#include "speaker_book.hpp"

namespace npudiag::kit::logs {

// A message that owns its text.
struct HeldMessage {
    Message fields{};  // all but the views
    std::string text{};
    std::string time{};
    std::string module{};
    std::string tag{};
    std::string origin{};
    std::shared_ptr<std::string> original{};
    // Equal for a message and its repeats; 0 if it has no header to tell by.
    std::uint64_t fingerprint = 0;
    bool is_last_piece = true;

    // Valid until this is moved.
    const Message& view();
};

// How far above its `(PID:n,` line a headline may stand when processes interleave.
constexpr std::uint64_t claim_reach_lines = 64;
// Of a console, with LogQuery::lines_after.
constexpr std::uint64_t wholly_read_bytes = 256U << 10U;

// By name and first bytes. Such a file needs none of the short literals, which cost time.
bool is_plain_plog(const LogFile& file);

class FileReader {
public:
    using Emit = std::function<void(HeldMessage&)>;
    // Which of the reader's own literals a line holds.
    struct Marks {
        bool life = false;
        bool launch = false;
        bool who = false;
        bool error = false;
        bool partial = false;
        bool block_end = false;
        bool lead = false;
    };

    // `text_bytes` matters only with LogQuery::lines_after.
    FileReader(const LogFile& file, std::uint64_t text_bytes, const LogQuery& query, Emit emit);

    // The client's, then those of the lines that say whose others are.
    static std::vector<std::string> literals_to_search(const LogQuery& query, bool in_plain_plog);

    Marks marks_of(const Line& line) const;

    Next read(const Line& line);
    // Gives the line's messages whatever they hold, and windows stand still.
    Next read_in_flood(const Line& line, std::uint64_t stands_for);
    FileSpeakers finish();

private:
    using Position = SpeakerBook::Position;
    struct Piece {
        std::string_view raw{};
        std::uint32_t index = 0;
        Unwrapped unwrapped{};
        std::optional<PlogHeader> header{};
        std::string_view own_tag{};  // before a bare line was given the tag that it continues
        bool is_first = true;        // of those in its line that have text
    };

    bool join_partial(const Line& line);
    bool move_window(const Line& line);
    void read_joined();
    bool needs_next_line() const;
    bool is_near_end(const Line& line) const;
    void read_whole(const Line& line);
    void read_piece(const Line& line, Piece& piece, bool is_whole_line);
    std::uint64_t follow_console(const Line& line, Piece& piece, Message& message);
    HeldMessage& fresh_message();
    void continue_open_block(const Line& line, Piece& piece, bool announces);
    void claim_line_before(const Line& line, const Piece& piece, const WhoLine& who, SpeakerId speaker,
                           Position not_up_to);
    void hold(const Line& line, const Piece& piece);
    void release_before(std::uint64_t line_number);

    LogFile file_;
    std::uint64_t text_bytes_;
    const LogQuery& query_;
    std::size_t first_launch_literal_;
    std::size_t first_mark_literal_;
    Emit emit_;
    bool plain_plog_;
    bool starts_as_plog_ = false;

    SpeakerBook book_;
    std::string open_block_tag_;
    std::deque<std::unique_ptr<HeldMessage>> held_;    // a `(PID:n,` line may yet claim one of them
    std::vector<std::unique_ptr<HeldMessage>> spare_;  // their strings need not be allocated again

    std::uint32_t followed_ = 0;
    bool wants_next_ = false;
    // Since the last traceback. While any are missing, only the log's end can tell whether the job outlived it.
    std::uint32_t missing_signs_of_work_ = 0;
    bool has_shown_work_ = false;
    std::uint32_t window_lines_ = 0;  // that are still to come by LogQuery::lines_after
    std::uint64_t lines_in_windows_ = 0;
    bool is_in_window_ = false;
    std::string joined_;
    std::string joined_before_;
    Line joined_start_;
    std::size_t joined_tail_bytes_ = 0;
    std::string joined_stream_;
    // Other streams' lines between its parts. They are read after it, so that the lines stay in order.
    struct WaitingLine {
        Line place;
        std::string text;
        std::string before;
        std::vector<std::uint32_t> literals;
    };
    std::vector<WaitingLine> waiting_;

    // Of the line in hand.
    Marks marks_;
    bool is_in_flood_ = false;
    std::uint64_t stands_for_ = 1;
    std::shared_ptr<std::string> original_;
    std::string decoded_;
    std::vector<std::string_view> pieces_;
};

}  // namespace npudiag::kit::logs
