#include "launch/passage.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>

#include "launch/shared_memory.hpp"
#include "npudiag/say.hpp"

namespace npudiag::host {
namespace {

// No text in UTF-8 or GBK has this byte.
constexpr char unwritten = '\xff';

std::size_t unread_bytes(int pipe) {
    int unread = 0;
    return ioctl(pipe, FIONREAD, &unread) == 0 ? static_cast<std::size_t>(unread) : 0;
}

void wait_for_room(int descriptor) {
    pollfd room{descriptor, POLLOUT, 0};
    poll(&room, 1, -1);
}

}  // namespace

Passage::Passage(int target)
    : target_(fcntl(target, F_DUPFD_CLOEXEC, 0)),
      is_of_errors_(target == STDERR_FILENO),
      is_terminal_(isatty(target) != 0),
      state_(memory_that_forks_share<State>()) {
    state_->block.fill(unwritten);
    if (!target_) throw_errno(phrase("cannot make a pipe"));
    if (is_terminal_) {
        open_terminal();
        return;
    }
    is_pipe_ = fcntl(target, F_GETPIPE_SZ) > 0;
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno(phrase("cannot make a pipe"));
    relays_end_ = Descriptor(ends[0]);
    jobs_end_ = Descriptor(ends[1]);
}

// It is for output only. The real terminal stays the job's standard input and controlling terminal.
void Passage::open_terminal() {
    constexpr int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    relays_end_ = Descriptor(posix_openpt(flags));
    if (relays_end_ && grantpt(relays_end()) == 0 && unlockpt(relays_end()) == 0) {
        if (const char* name = ptsname(relays_end())) jobs_end_ = Descriptor(open(name, flags));
    }
    termios modes{};
    if (!jobs_end_ || tcgetattr(target(), &modes) != 0) throw_errno(phrase("cannot open a pseudo-terminal"));
    // The real terminal turns LF into CR LF; twice would change the output.
    modes.c_oflag &= ~tcflag_t{OPOST};
    // With this, and packets, the kernel tells us when the job changes the modes.
    modes.c_lflag |= EXTPROC;
    if (tcsetattr(jobs_end(), TCSANOW, &modes) != 0) throw_errno(phrase("cannot set up a pseudo-terminal"));
    const int on = 1;
    gets_packets_ = ioctl(relays_end(), TIOCPKT, &on) == 0;
    copy_window_size();
}

bool Passage::copy_window_size() const {
    winsize wanted{};
    winsize present{};
    return is_terminal_ && ioctl(target(), TIOCGWINSZ, &wanted) == 0 &&
           ioctl(relays_end(), TIOCGWINSZ, &present) == 0 && std::memcmp(&wanted, &present, sizeof wanted) != 0 &&
           ioctl(relays_end(), TIOCSWINSZ, &wanted) == 0;
}

// curses sets the keyboard's modes through standard output.
void Passage::copy_modes() const {
    termios wanted{};
    termios real{};
    if (tcgetpgrp(target()) != getpgrp() || tcgetattr(relays_end(), &wanted) != 0 || tcgetattr(target(), &real) != 0)
        return;
    wanted.c_oflag = (wanted.c_oflag & ~tcflag_t{OPOST}) | (real.c_oflag & OPOST);
    wanted.c_lflag = (wanted.c_lflag & ~tcflag_t{EXTPROC}) | (real.c_lflag & EXTPROC);
    wanted.c_cflag = real.c_cflag;
    tcsetattr(target(), TCSANOW, &wanted);
}

// A write that waits for room may be killed half done, and nobody could tell how far it got. So a pipe that is in use
// gets short writes, each once there is room. Gives the size of the next.
std::size_t Passage::await_next_write() const {
    const std::size_t size = state_->end - state_->begin;
    const std::size_t unread = is_pipe_ ? unread_bytes(target()) : 0;
    if (unread == 0) return size;
    // poll() calls a pipe full while its last page still takes short writes.
    if (size >= PIPE_BUF || unread + size > static_cast<std::size_t>(fcntl(target(), F_GETPIPE_SZ)))
        wait_for_room(target());
    return std::min<std::size_t>(size, PIPE_BUF);
}

bool Passage::pass_on() {
    while (state_->begin < state_->end) {
        const std::size_t size = await_next_write();
        state_->is_writing = true;
        const ssize_t written = write(target(), state_->block.data() + state_->begin, size);
        if (written > 0) state_->begin += static_cast<std::size_t>(written);
        state_->is_writing = false;
        if (written >= 0) continue;
        if (errno == EAGAIN) {
            wait_for_room(target());
        } else if (errno == EPIPE || errno == ECONNRESET || (errno == EIO && is_terminal_)) {
            return false;
        } else if (errno != EINTR) {
            // A full disk may have room again later, and the job must go on.
            state_->write_error = errno;
            break;
        }
    }
    return true;
}

void Passage::hold(std::size_t size) {
    state_->begin = gets_packets_ ? 1 : 0;
    state_->is_kept = false;
    state_->end = size;
}

bool Passage::take_in_hand() {
    std::array<pollfd, 2> ends{{{relays_end(), POLLIN, 0}, {target(), 0, 0}}};
    if (poll(ends.data(), ends.size(), -1) < 0) return true;
    if (ends[0].revents == 0) return false;
    const std::size_t size = is_terminal_ ? 0 : std::min(unread_bytes(relays_end()), state_->block.size());
    state_->bytes_to_read = size;
    state_->is_reading = true;
    const ssize_t got = read(relays_end(), state_->block.data(), size > 0 ? size : state_->block.size());
    const bool goes_on = got > 0 || (got < 0 && errno == EINTR);
    if (got > 0) {
        hold(static_cast<std::size_t>(got));
        if (gets_packets_ && (state_->block.front() & TIOCPKT_IOCTL) != 0) copy_modes();
    }
    state_->is_reading = false;
    return goes_on;
}

void Passage::pump(const std::function<void(std::string_view)>& on_bytes) {
    for (bool goes_on = true; goes_on; goes_on = goes_on && take_in_hand()) {
        if (state_->end == 0) continue;
        const std::string_view bytes(state_->block.data() + state_->begin, state_->end - state_->begin);
        // First, as the write may wait for long.
        if (!state_->is_kept) on_bytes(bytes);
        state_->is_kept = true;
        goes_on = pass_on();
        state_->moved_bytes += bytes.size();
        std::fill_n(state_->block.data(), state_->end.load(), unwritten);
        state_->end = 0;
    }
    state_->has_ended = true;
    // The relay never destroys a passage, and opens nothing that could take these numbers.
    close(relays_end());
    close(target());
}

Passage::Progress Passage::note_kill() {
    if (state_->is_writing.exchange(false)) return Progress::uncertain;
    if (!state_->is_reading.exchange(false) || state_->end != 0) return Progress::known;
    const std::size_t seen =
        std::string_view(state_->block.data(), state_->block.size()).find_last_not_of(unwritten) + 1;
    // Binary output may end in bytes that look unwritten.
    if (seen > 0) hold(std::max<std::size_t>(seen, state_->bytes_to_read));
    return seen > 0 ? Progress::known : Progress::uncertain;
}

bool Passage::is_idle() const {
    pollfd waiting{relays_end(), POLLIN, 0};
    // In this order: bytes that have left the pipe are being read, in hand, or passed on.
    return state_->has_ended || (poll(&waiting, 1, 0) == 0 && !state_->is_reading && state_->end == 0);
}

}  // namespace npudiag::host
