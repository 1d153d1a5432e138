#include "launch/kept_console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "launch/shared_memory.hpp"

namespace npudiag::host {
namespace {

constexpr std::size_t console_block_bytes = 64U << 10U;

// Of error, Error and ERROR.
bool speaks_of_an_error(std::string_view block) {
    return memmem(block.data(), block.size(), "rror", 4) != nullptr ||
           memmem(block.data(), block.size(), "RROR", 4) != nullptr;
}

}  // namespace

KeptConsole::KeptConsole(std::uint64_t most_bytes)
    : early_room_bytes_(std::max<std::uint64_t>(most_bytes / 4, 1)),
      ring_bytes_(std::max<std::uint64_t>(most_bytes - (most_bytes / 4), console_block_bytes)),
      sizes_(memory_that_forks_share<Sizes>()),
      early_(memory_that_forks_share<char>(early_room_bytes_)),
      ring_(memory_that_forks_share<char>(ring_bytes_)),
      unfinished_{memory_that_forks_share<UnfinishedLine>(), memory_that_forks_share<UnfinishedLine>()} {}

void KeptConsole::add(std::size_t stream, std::string_view bytes) {
    UnfinishedLine& line = *unfinished_.at(stream);
    if (const std::size_t end = bytes.rfind('\n'); end != std::string_view::npos) {
        end_line(line, bytes.substr(0, end + 1));
        bytes.remove_prefix(end + 1);
    }
    while (!bytes.empty()) {
        const std::string_view taken = bytes.substr(0, line.bytes.size() - line.size);
        line.size += taken.copy(line.bytes.data() + line.size, taken.size());
        bytes.remove_prefix(taken.size());
        // A progress bar may never end its line. It is cut where it is drawn anew.
        const bool is_drawn_anew = taken.find('\r') != std::string_view::npos;
        if (line.size >= (is_drawn_anew ? console_block_bytes : line.bytes.size())) end_line(line, "\n");
    }
}

void KeptConsole::end_lines() {
    for (const std::shared_ptr<UnfinishedLine>& line : unfinished_) {
        if (line->size > 0) end_line(*line, "\n");
    }
}

void KeptConsole::end_line(UnfinishedLine& line, std::string_view rest) {
    append({line.bytes.data(), line.size});
    line.size = 0;
    append(rest);
}

void KeptConsole::append(std::string_view bytes) {
    while (!bytes.empty()) {
        const std::uint64_t end = sizes_->latest_end;
        if (end - sizes_->latest_begin == ring_bytes_) retire_block();
        const std::uint64_t room =
            std::min(ring_bytes_ - (end - sizes_->latest_begin), ring_bytes_ - (end % ring_bytes_));
        const std::size_t copied = bytes.copy(ring_.get() + (end % ring_bytes_), room);
        bytes.remove_prefix(copied);
        sizes_->latest_end = end + copied;
    }
}

// Frees the oldest lines of the ring. They move to the early part if they are worth it.
void KeptConsole::retire_block() {
    const std::uint64_t begin = sizes_->latest_begin;
    const std::uint64_t latest_end = sizes_->latest_end;
    std::uint64_t end = begin + std::min<std::uint64_t>(console_block_bytes, ring_bytes_ / 16);
    while (end < latest_end && ring_.get()[(end - 1) % ring_bytes_] != '\n') ++end;
    const std::uint64_t early_bytes = sizes_->early_bytes;
    if (early_bytes + (end - begin) <= early_room_bytes_) {
        std::string block = gap_mark();
        const bool is_start = block.empty() && early_bytes < early_room_bytes_ / 4;
        append_latest(block, end);
        if ((is_start || speaks_of_an_error(block)) && early_bytes + block.size() <= early_room_bytes_) {
            sizes_->early_bytes += block.copy(early_.get() + early_bytes, block.size());
            sizes_->early_end = end;
        }
    }
    sizes_->latest_begin = end;
}

void KeptConsole::append_latest(std::string& text, std::uint64_t end) const {
    const std::uint64_t at = sizes_->latest_begin % ring_bytes_;
    const std::uint64_t size = end - sizes_->latest_begin;
    const std::uint64_t before_wrap = std::min(size, ring_bytes_ - at);
    text.reserve(text.size() + size);
    text.append(ring_.get() + at, before_wrap).append(ring_.get(), size - before_wrap);
}

std::string KeptConsole::gap_mark() const {
    if (sizes_->latest_begin <= sizes_->early_end) return "";
    return fmt::format("[npudiag kept no copy of {} bytes here]\n", sizes_->latest_begin - sizes_->early_end);
}

std::string KeptConsole::text() const {
    std::string whole = std::string(early_.get(), sizes_->early_bytes) + gap_mark();
    append_latest(whole, sizes_->latest_end);
    return whole;
}

}  // namespace npudiag::host
