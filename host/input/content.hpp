// A file's content, with its compression undone.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "input/input_file.hpp"
#include "system/descriptor.hpp"

namespace npudiag::host {

// Trouble never throws: the content ends where it begins, and problem() says why.
class Content {
public:
    // A file that grows is read only to the size that it has in the index, so all analyzers see the same.
    Content(InputFile file, std::uint64_t most_unpacked_bytes);
    ~Content();

    // Short only at the end.
    std::size_t read(std::uint64_t offset, char* buffer, std::size_t size);
    bool is_packed() const { return (file_.flags & NPUDIAG_FILE_COMPRESSED) != 0; }
    // Whether the rest was never written, as in a file whose size was set ahead: it reads as NUL bytes.
    bool is_hole_from(std::uint64_t offset) const;
    // For a reader who finds other text at an offset than an earlier one did.
    void note_change();
    const std::optional<InputProblem>& problem() const { return problem_; }

private:
    struct Inflater;

    std::size_t read_packed(std::uint64_t offset, char* buffer, std::size_t size);
    std::size_t read_inflated(std::uint64_t offset, char* buffer, std::size_t size);
    std::size_t inflate_next(char* buffer, std::size_t size);
    bool refill();
    void fail(std::string message, std::string advice);

    InputFile file_;
    std::uint64_t most_unpacked_bytes_;
    Descriptor descriptor_;
    std::unique_ptr<Inflater> inflater_;
    std::optional<InputProblem> problem_;
};

}  // namespace npudiag::host
