#include "input/stream_copy.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <system_error>

#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "system/descriptor.hpp"
#include "system/errors.hpp"
#include "system/log.hpp"
#include "system/signals.hpp"

namespace npudiag::host {

bool copy_stream(const std::string& from, const std::string& to) {
    using Clock = std::chrono::steady_clock;
    using namespace std::chrono_literals;
    const Descriptor opened(from == "-" ? dup(STDIN_FILENO) : open(from.c_str(), O_RDONLY | O_CLOEXEC));
    const auto refuse = [&] {
        throw_if_interrupted();
        throw WrongCall(say("cannot read {path}: {cause}", {{"path", from}, {"cause", kit::system_cause()}}));
    };
    if (!opened) refuse();
    const bool is_paste = isatty(opened.get()) != 0;
    if (is_paste) log(LogLevel::notice, phrase("paste the log, then press Ctrl-D on a new line"));
    Clock::time_point speak_at = is_paste ? Clock::time_point::max() : Clock::now() + 1s;
    // After Ctrl-C, what is on its way is still read.
    Clock::time_point stop_at = Clock::time_point::max();
    kit::OutputFile copy(to);
    std::array<char, 1U << 16U> block{};
    std::uint64_t size_bytes = 0;
    for (bool has_ended = false; !has_ended && Clock::now() < stop_at;) {
        pollfd waiting{opened.get(), POLLIN, 0};
        if (poll(&waiting, 1, 100) > 0) {
            const ssize_t got = read(opened.get(), block.data(), block.size());
            if (got < 0 && errno != EINTR && errno != EAGAIN) refuse();
            if (got > 0) copy.write({block.data(), static_cast<std::size_t>(got)});
            size_bytes += static_cast<std::uint64_t>(std::max<ssize_t>(got, 0));
            has_ended = got == 0;
        }
        if (size_bytes > 0 && stop_at == Clock::time_point::max() && take_keyboard_interrupt())
            stop_at = Clock::now() + 200ms;
        throw_if_interrupted();
        if (!has_ended && Clock::now() > speak_at) {
            speak_at = Clock::time_point::max();
            log(LogLevel::notice, say("waiting for the input to end; Ctrl-C reports what was read until then"));
        }
        if (!is_paste && speak_at == Clock::time_point::max())
            show_progress(say("read so far: {size}", {{"size", kit::size_in_words(size_bytes)}}));
    }
    copy.commit();
    return stop_at == Clock::time_point::max();
}

}  // namespace npudiag::host
