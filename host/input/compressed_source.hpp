// Gives libarchive a compressed file's content.
#pragma once

#include <archive.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "input/content.hpp"
#include "input/same_content.hpp"
#include "input/sniff.hpp"
#include "input/unpacker.hpp"
#include "npudiag/kit/files.hpp"

namespace npudiag::host {

class CompressedSource {
public:
    explicit CompressedSource(InputFile file) : content_(std::move(file), UINT64_MAX), block_(1U << 16U) {}

    // Null if the file is not compressed.
    static std::unique_ptr<CompressedSource> of(const PackedFile& packed) {
        if (compression_of(kit::read_file(packed.disk_path, sniff_bytes).value_or("")).empty()) return nullptr;
        InputFile file = plain_file(packed.disk_path);
        file.path = packed.path;
        file.flags |= NPUDIAG_FILE_COMPRESSED;
        return std::make_unique<CompressedSource>(std::move(file));
    }

    static la_ssize_t read(archive* /*reader*/, void* source, const void** data) noexcept {
        auto& self = *static_cast<CompressedSource*>(source);
        const std::size_t got = self.content_.read(self.offset_, self.block_.data(), self.block_.size());
        self.offset_ += got;
        *data = self.block_.data();
        return static_cast<la_ssize_t>(got);
    }

    const std::optional<InputProblem>& problem() const { return content_.problem(); }

private:
    Content content_;
    std::vector<char> block_;
    std::uint64_t offset_ = 0;
};

}  // namespace npudiag::host
