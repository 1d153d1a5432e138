// Files outside the input index. Failures throw std::system_error, which names the file. Link npudiag::kit.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include "npudiag/say.hpp"

namespace npudiag::kit {

// The system's words for an error, as a text that can be translated.
inline Text system_cause(int error = errno) { return Text(std::generic_category().message(error)); }

// A std::system_error whose what() can be translated: "cannot write x: Disk quota exceeded".
class SystemError : public std::system_error {
public:
    SystemError(int error, const std::string& deed)
        : std::system_error(error, std::generic_category()),
          text_(say("{deed}: {cause}", {{"deed", Text(deed)}, {"cause", system_cause(error)}})) {}

    const char* what() const noexcept override { return text_.what(); }

private:
    std::runtime_error text_;  // copying it cannot throw
};

// A file that appears whole or not at all. Missing folders are made.
class OutputFile {
public:
    explicit OutputFile(std::string path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    // Without commit(), nothing is left.
    ~OutputFile();

    // Small writes are buffered.
    void write(std::string_view bytes);
    // Gives the file its name.
    void commit();

    // For a library or system call that writes by itself; what write() buffered is flushed first.
    int descriptor();
    const std::string& partial_path() const { return partial_path_; }

private:
    void write_through(std::string_view bytes);

    std::string path_;
    std::string partial_path_;
    std::string buffer_;
    int descriptor_ = -1;
    bool committed_ = false;
};

void write_file(const std::string& path, std::string_view content);

// The first `most_bytes` of a regular file; nothing, with errno set, for any other path. It never blocks on a FIFO.
std::optional<std::string> read_file(const std::string& path, std::size_t most_bytes);

}  // namespace npudiag::kit
