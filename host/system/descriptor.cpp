#include "system/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include "npudiag/kit/files.hpp"
#include "npudiag/say.hpp"

namespace npudiag::host {

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

void throw_errno(const std::string& what) { throw kit::SystemError(errno, what); }

void write_all(int descriptor, std::string_view bytes, const std::string& what) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) throw_errno(what);
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

std::size_t read_at(int descriptor, std::uint64_t offset, char* buffer, std::size_t size) {
    std::size_t done = 0;
    while (done < size) {
        const ssize_t got = pread(descriptor, buffer + done, size - done, static_cast<off_t>(offset + done));
        if (got == 0) break;
        if (got < 0 && errno != EINTR) throw_errno(phrase("cannot be read"));
        if (got > 0) done += static_cast<std::size_t>(got);
    }
    return done;
}

Descriptor nameless_file(const std::string& folder) {
    std::string path = folder + "/.npudiag-XXXXXX";
    Descriptor file(mkostemp(path.data(), O_CLOEXEC));
    if (!file) throw_errno(say("cannot write in {folder}", {{"folder", folder}}));
    unlink(path.c_str());
    return file;
}

std::vector<int> open_descriptors(std::error_code& error) {
    std::vector<int> numbers;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", error))
        numbers.push_back(std::stoi(entry.path().filename()));
    return numbers;
}

void close_all_but(const std::vector<int>& kept) {
    std::error_code ignored;
    for (const int number : open_descriptors(ignored)) {
        if (std::ranges::count(kept, number) == 0) close(number);
    }
}

}  // namespace npudiag::host
