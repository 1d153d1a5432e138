#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace npudiag::host {

// Owns a file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_;
};

// These throw std::system_error, which starts with `what`.
[[noreturn]] void throw_errno(const std::string& what);
void write_all(int descriptor, std::string_view bytes, const std::string& what);
// Short only at the end of the file.
std::size_t read_at(int descriptor, std::uint64_t offset, char* buffer, std::size_t size);
// A file with no name, which not even SIGKILL can leave behind.
Descriptor nameless_file(const std::string& folder);

std::vector<int> open_descriptors(std::error_code& error);
void close_all_but(const std::vector<int>& kept);

}  // namespace npudiag::host
