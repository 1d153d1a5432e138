// The way of one of the job's output streams to where ours goes: a pipe, or a pseudo-terminal before a terminal.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "system/descriptor.hpp"

namespace npudiag::host {

class Passage {
public:
    // `target` is a descriptor of ours, of which it takes a copy. Throws std::system_error.
    explicit Passage(int target);

    int target() const { return target_.get(); }
    bool is_of_errors() const { return is_of_errors_; }
    int jobs_end() const { return jobs_end_.get(); }
    int relays_end() const { return relays_end_.get(); }
    void close_jobs_end() { jobs_end_ = Descriptor(); }
    // Whether it changed.
    bool copy_window_size() const;

    // Until every writer, or the target's reader, has gone. Then it closes both, so that the other side learns of it.
    void pump(const std::function<void(std::string_view)>& on_bytes);

    // These are for another thread than the pump's, and for the process that forked it.
    bool has_ended() const { return state_->has_ended; }
    // All that was written so far has been passed on.
    bool is_idle() const;
    std::uint64_t moved_bytes() const { return state_->moved_bytes; }
    // The errno of a write that failed while the reader was there, or 0.
    int write_error() const { return state_->write_error; }
    // After the pump was killed. The next one passes on what it had in hand. It is uncertain if the kill fell
    // into a read or write, and nothing tells whether that took place.
    enum class Progress : std::uint8_t { known, uncertain };
    Progress note_kill();

private:
    void open_terminal();
    void copy_modes() const;
    // False if nothing more will come.
    bool take_in_hand();
    void hold(std::size_t size);
    // False if the reader has gone.
    bool pass_on();
    std::size_t await_next_write() const;

    struct State {
        // Between two reads it is all `unwritten`, which tells how far a read got whose result was lost.
        std::array<char, 1U << 16U> block{};
        // What of the block is in hand: read, and not yet written.
        std::atomic<std::size_t> begin = 0;
        std::atomic<std::size_t> end = 0;
        std::atomic<bool> is_kept = false;  // on_bytes has had it
        std::atomic<bool> is_reading = false;
        std::atomic<std::size_t> bytes_to_read = 0;  // 0 if that is not known ahead
        std::atomic<bool> is_writing = false;
        std::atomic<bool> has_ended = false;
        std::atomic<std::uint64_t> moved_bytes = 0;
        std::atomic<int> write_error = 0;
    };

    Descriptor target_;
    Descriptor jobs_end_;
    Descriptor relays_end_;
    bool is_of_errors_;
    bool is_terminal_ = false;
    bool is_pipe_ = false;
    bool gets_packets_ = false;
    std::shared_ptr<State> state_;
};

}  // namespace npudiag::host
