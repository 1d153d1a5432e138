// As much of a job's output as a diagnosis needs, in bounded memory: its start, its end, and its first errors between.
// Forks share it, and each size is set after its bytes, so it outlives a writer that is killed.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace npudiag::host {

class KeptConsole {
public:
    // Throws std::system_error.
    explicit KeptConsole(std::uint64_t most_bytes);

    // `stream` is 0 or 1. Each one's last line waits until it ends, so that the two never share a line.
    void add(std::size_t stream, std::string_view bytes);
    void end_lines();
    // A line stands in for each gap.
    std::string text() const;

private:
    // Offsets count from the start of the output.
    struct Sizes {
        std::atomic<std::uint64_t> early_bytes = 0;
        std::atomic<std::uint64_t> early_end = 0;
        std::atomic<std::uint64_t> latest_begin = 0;
        std::atomic<std::uint64_t> latest_end = 0;
    };

    struct UnfinishedLine {
        std::atomic<std::size_t> size;
        std::array<char, 1U << 20U> bytes;  // a longer one is cut
    };

    void end_line(UnfinishedLine& line, std::string_view rest);
    void append(std::string_view bytes);
    void retire_block();
    void append_latest(std::string& text, std::uint64_t end) const;
    std::string gap_mark() const;

    std::uint64_t early_room_bytes_;
    std::uint64_t ring_bytes_;
    std::shared_ptr<Sizes> sizes_;
    std::shared_ptr<char> early_;
    std::shared_ptr<char> ring_;  // the latest output
    std::array<std::shared_ptr<UnfinishedLine>, 2> unfinished_;
};

}  // namespace npudiag::host
