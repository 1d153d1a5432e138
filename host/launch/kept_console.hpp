// As much of a job's output as a diagnosis needs, in bounded memory: its start, its end, and its first errors between.
// Forks share it, and each size is set after its bytes, so it outlives a writer that is killed.
#pragma once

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

    // `unfinished` holds one stream's last line until it ends, so that two streams never share a line.
    void add(std::string_view bytes, std::string& unfinished);
    void end_line(std::string& unfinished);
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

    void append(std::string_view bytes);
    void retire_block();
    void append_latest(std::string& text, std::uint64_t end) const;
    std::string gap_mark() const;

    std::uint64_t early_room_bytes_;
    std::uint64_t ring_bytes_;
    std::shared_ptr<Sizes> sizes_;
    std::shared_ptr<char> early_;
    std::shared_ptr<char> ring_;  // the latest output
};

}  // namespace npudiag::host
