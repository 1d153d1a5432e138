#include "input/content.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <system_error>

#include "input/decompressor.hpp"
#include "input/sniff.hpp"
#include "npudiag/abi.h"
#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"

namespace npudiag::host {
namespace {

constexpr const char* copy_again = phrase("Copy the file again from the machine that wrote it.");
constexpr const char* run_again = phrase("Run again once the job has stopped, or on a copy of its logs.");

}  // namespace

struct Content::Inflater {
    std::string_view format;
    std::unique_ptr<Decompressor> member;  // null between two
    std::array<char, 1U << 15U> packed{};
    std::span<char> unread;
    std::uint64_t packed_offset = 0;
    std::uint64_t offset = 0;
    bool ended = false;
};

Content::Content(InputFile file, std::uint64_t most_unpacked_bytes)
    : file_(std::move(file)),
      most_unpacked_bytes_(most_unpacked_bytes),
      descriptor_(open(file_.disk_path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
    if (!descriptor_) {
        fail(say("{path} cannot be opened: {cause}.", {{"path", file_.path}, {"cause", kit::system_cause()}}),
             phrase("Check that the file is there and that you may read it."));
    }
}

Content::~Content() = default;

std::size_t Content::read(std::uint64_t offset, char* buffer, std::size_t size) {
    if (!descriptor_) return 0;
    const bool is_compressed = is_packed();
    return is_compressed ? read_inflated(offset, buffer, size) : read_packed(offset, buffer, size);
}

bool Content::is_hole_from(std::uint64_t offset) const {
    if (is_packed()) return false;
    const bool has_no_data = lseek(descriptor_.get(), static_cast<off_t>(offset), SEEK_DATA) < 0 && errno == ENXIO;
    // A file that has shrunk has none either, and must be read to be told.
    return has_no_data && lseek(descriptor_.get(), 0, SEEK_END) >= static_cast<off_t>(file_.size_bytes);
}

void Content::note_change() { fail(say("{path} changed while it was read.", {{"path", file_.path}}), run_again); }

std::size_t Content::read_packed(std::uint64_t offset, char* buffer, std::size_t size) {
    if (offset >= file_.size_bytes) return 0;
    const std::size_t wanted = std::min<std::uint64_t>(size, file_.size_bytes - offset);
    try {
        const std::size_t got = read_at(descriptor_.get(), offset, buffer, wanted);
        if (got < wanted) {
            fail(say("{path} shrank while it was read: it had {size_bytes} bytes.",
                     {{"path", file_.path}, {"size_bytes", file_.size_bytes}}),
                 run_again);
        }
        return got;
    } catch (const std::system_error& error) {
        fail(say("{path} cannot be read at offset {offset}: {cause}.",
                 {{"path", file_.path}, {"offset", offset}, {"cause", Text(error.code().message())}}),
             copy_again);
        return 0;
    }
}

std::size_t Content::read_inflated(std::uint64_t offset, char* buffer, std::size_t size) {
    if (!inflater_ || offset < inflater_->offset) inflater_ = std::make_unique<Inflater>();
    while (inflater_->offset < offset) {
        std::array<char, 1U << 14U> skipped{};
        const std::size_t step = std::min<std::uint64_t>(skipped.size(), offset - inflater_->offset);
        if (inflate_next(skipped.data(), step) == 0) return 0;
    }
    std::size_t done = 0;
    while (done < size) {
        const std::size_t got = inflate_next(buffer + done, std::min<std::size_t>(size - done, 1U << 30U));
        if (got == 0) break;
        done += got;
    }
    return done;
}

std::size_t Content::inflate_next(char* buffer, std::size_t size) {
    Inflater& state = *inflater_;
    std::span<char> room(buffer, size);
    while (!room.empty() && !state.ended) {
        const bool has_input = !state.unread.empty() || refill();
        // Compressed files may be joined end to end, and each padded with zeros.
        if (!state.member && (!has_input || state.unread.front() == 0)) {
            while (!state.unread.empty() && state.unread.front() == 0) state.unread = state.unread.subspan(1);
            state.ended = !has_input;
            continue;
        }
        if (state.format.empty()) state.format = compression_of({state.unread.data(), state.unread.size()});
        if (!state.member) state.member = Decompressor::of(state.format);
        const std::size_t room_before = room.size();
        const Decompressor::State result = state.member->step(state.unread, room);
        if (result == Decompressor::State::after_member) {
            state.member.reset();
        } else if (result == Decompressor::State::damaged) {
            const char* cause = state.member->cause();
            state.ended = true;
            fail(say("{path} has damaged {format} data near offset {offset} ({cause}); the part before it was read.",
                     {{"path", file_.path},
                      {"format", state.format},
                      {"offset", state.packed_offset - state.unread.size()},
                      {"cause", cause != nullptr ? Text(cause) : say("no detail")}}),
                 copy_again);
        } else if (!has_input && room.size() == room_before) {
            state.ended = true;
            fail(say("{path} is cut short at {offset} bytes, of which {size} could be unpacked and read.",
                     {{"path", file_.path},
                      {"offset", state.packed_offset},
                      {"size", kit::size_in_words(state.offset + size - room.size())}}),
                 copy_again);
        }
    }
    std::size_t got = size - room.size();
    if (got > most_unpacked_bytes_ - state.offset) {
        got = most_unpacked_bytes_ - state.offset;
        state.ended = true;
        fail(say("{path} unpacks to more than {size}; only that much was read.",
                 {{"path", file_.path}, {"size", kit::size_in_words(most_unpacked_bytes_)}}),
             phrase("Raise --max-unpacked-size to read the rest."));
    }
    state.offset += got;
    return got;
}

bool Content::refill() {
    Inflater& state = *inflater_;
    const std::size_t got = read_packed(state.packed_offset, state.packed.data(), state.packed.size());
    state.packed_offset += got;
    state.unread = std::span(state.packed).first(got);
    return got > 0;
}

void Content::fail(std::string message, std::string advice) {
    if (!problem_) problem_ = InputProblem{file_.path, std::move(message), std::move(advice)};
}

}  // namespace npudiag::host
