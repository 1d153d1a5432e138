#include "npudiag/kit/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>
#include "npudiag/say.hpp"

namespace npudiag::kit {
namespace {

constexpr std::size_t buffer_size_bytes = 1U << 16U;

[[noreturn]] void cannot_write(const std::string& path, int error) {
    throw SystemError(error, say("cannot write {path}", {{"path", path}}));
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
    // Not derived from the final name, which may already be as long as a name can be.
    static std::atomic<std::uint64_t> serial{0};
    const std::string folder = path_.substr(0, path_.rfind('/') + 1);
    partial_path_ = folder + std::to_string(getpid()) + '-' + std::to_string(serial++) + ".partial";
    const auto create = [&] { return open(partial_path_.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666); };
    descriptor_ = create();
    if (descriptor_ < 0 && errno == ENOENT && !folder.empty()) {
        std::error_code error;
        std::filesystem::create_directories(folder, error);
        if (error) cannot_write(path_, error.value());
        descriptor_ = create();
    }
    if (descriptor_ < 0) cannot_write(path_, errno);
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) close(descriptor_);
    if (!committed_) unlink(partial_path_.c_str());
}

void OutputFile::write(std::string_view bytes) {
    if (buffer_.size() + bytes.size() < buffer_size_bytes) {
        buffer_.append(bytes);
        return;
    }
    descriptor();
    write_through(bytes);
}

int OutputFile::descriptor() {
    write_through(buffer_);
    buffer_.clear();
    return descriptor_;
}

void OutputFile::commit() {
    descriptor();
    // NFS reports a full disk only at close.
    if (close(std::exchange(descriptor_, -1)) != 0) cannot_write(path_, errno);
    if (std::rename(partial_path_.c_str(), path_.c_str()) != 0) cannot_write(path_, errno);
    committed_ = true;
}

void OutputFile::write_through(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) cannot_write(path_, errno);
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

void write_file(const std::string& path, std::string_view content) {
    OutputFile file(path);
    file.write(content);
    file.commit();
}

std::optional<std::string> read_file(const std::string& path, std::size_t most_bytes) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
    if (!S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return std::nullopt;
    }
    const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return std::nullopt;
    std::string content;
    content.reserve(std::min<std::uint64_t>(static_cast<std::uint64_t>(status.st_size), most_bytes));
    std::array<char, 1U << 14U> block{};
    int error = 0;
    while (content.size() < most_bytes && error == 0) {
        const ssize_t size = read(descriptor, block.data(), std::min(block.size(), most_bytes - content.size()));
        if (size == 0) break;
        if (size > 0) content.append(block.data(), static_cast<std::size_t>(size));
        if (size < 0 && errno != EINTR) error = errno;
    }
    close(descriptor);
    errno = error;
    if (error != 0) return std::nullopt;
    return content;
}

}  // namespace npudiag::kit
