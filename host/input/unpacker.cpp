#include "input/unpacker.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>

#include "input/sniff.hpp"
#include "npudiag/kit/encoding.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/utf8.hpp"
#include "system/descriptor.hpp"
#include "system/log.hpp"
#include "system/signals.hpp"

namespace npudiag::host {
namespace {

// The entry's place under the folder; nothing if its name leads out. Windows tools write backslashes and GBK.
std::optional<std::string> safe_entry_path(const char* stored) {
    std::string name = stored != nullptr ? stored : "";
    if (!is_utf8(name)) name = kit::gbk_to_utf8(name).value_or(name);
    std::ranges::replace(name, '\\', '/');
    std::vector<std::string> parts;
    for (const std::string_view part : kit::split(name, '/')) {
        if (part == "..") return std::nullopt;
        if (!part.empty() && part != ".") parts.emplace_back(part);
    }
    if (parts.empty()) return std::nullopt;
    return kit::join(parts, "/");
}

}  // namespace

class Extraction {
public:
    Extraction(Unpacker& unpacker, const std::string& folder, const std::vector<std::string>& unpacked_beside)
        : unpacker_(unpacker), folder_(folder), unpacked_beside_(unpacked_beside), block_(1U << 16U) {
        // One by one: the "all" calls would let a file's first bytes start an outside program.
        archive_read_support_filter_gzip(reader_.get());
        archive_read_support_filter_xz(reader_.get());
        archive_read_support_filter_zstd(reader_.get());
        archive_read_support_format_tar(reader_.get());
        archive_read_support_format_zip(reader_.get());
        archive_read_support_format_raw(reader_.get());
        archive_read_support_format_empty(reader_.get());
    }

    Unpacked run(const std::string& packed_path, const std::string& single_name) {
        int status = archive_read_open_filename(reader_.get(), packed_path.c_str(), block_.size());
        while (status >= ARCHIVE_WARN && !stopped_) {
            throw_if_interrupted();
            archive_entry* entry = nullptr;
            status = archive_read_next_header(reader_.get(), &entry);
            if (status == ARCHIVE_EOF || status < ARCHIVE_WARN) break;
            result_.is_archive = archive_format(reader_.get()) != ARCHIVE_FORMAT_RAW;
            if (result_.is_archive) {
                take_entry(entry);
            } else {
                write_entry(single_name);
            }
        }
        if (status < ARCHIVE_WARN) damaged("");
        if (refused_ > 1)
            problem(fmt::format("has {} that were not unpacked", kit::counted(refused_, "entry", "entries")), "");
        return std::move(result_);
    }

private:
    void take_entry(archive_entry* entry) {
        if (archive_entry_filetype(entry) == AE_IFDIR) return;
        const char* stored = archive_entry_pathname(entry);
        const auto name = safe_entry_path(stored);
        if (!name) {
            refuse(stored != nullptr ? stored : "", "its name is unreadable or leads out of the archive");
        } else if (const auto original = safe_entry_path(archive_entry_hardlink(entry))) {
            // tar stores the second name of a file as a link to the first.
            if (count_file() && link((folder_ + '/' + *original).c_str(), make_parent(*name).c_str()) != 0) {
                result_.links.push_back(*name);
            }
        } else if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr) {
            result_.links.push_back(*name);
        } else if (lies_beside(*name, archive_entry_size(entry))) {
            ++result_.already_unpacked;
        } else {
            write_entry(*name, static_cast<std::uint64_t>(std::max<std::int64_t>(archive_entry_size(entry), 0)));
        }
    }

    bool lies_beside(const std::string& name, std::int64_t size_bytes) const {
        return std::ranges::any_of(unpacked_beside_, [&](const std::string& folder) {
            struct stat status{};
            return stat((folder + '/' + name).c_str(), &status) == 0 && status.st_size == size_bytes;
        });
    }

    void write_entry(const std::string& name, std::uint64_t stated_bytes = 0) {
        std::string_view data = next_block(name);
        if (stopped_ && data.empty()) return;
        if (sniff(data.substr(0, sniff_bytes)) == FileKind::model_weights) {
            result_.model_weights.push_back(name);
            return;
        }
        if (!count_file() || !fits(name, stated_bytes)) return;
        const std::string path = make_parent(name);
        // A later entry of one name replaces the earlier, as with tar, but not under its other names.
        unlink(path.c_str());
        const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
        if (!file && (errno == ENOSPC || errno == EDQUOT)) throw_errno("cannot unpack into " + folder_);
        if (!file) return refuse(name, std::generic_category().message(errno));
        for (; !data.empty() && fits(name, data.size()); data = next_block(name)) {
            throw_if_interrupted();
            write_all(file.get(), data, "cannot unpack into " + folder_);
            unpacker_.bytes_written_ += data.size();
            show_progress("unpacking: " + kit::size_in_words(unpacker_.bytes_written_));
        }
    }

    std::string_view next_block(const std::string& name) {
        // archive_read_data drops what it has gathered when it meets a cut, so it is asked for little at a time.
        std::size_t size = 0;
        while (size < block_.size() && !stopped_) {
            const la_ssize_t got = archive_read_data(reader_.get(), block_.data() + size, 512);
            if (got == ARCHIVE_FATAL) {
                damaged(name);
            } else if (got < 0) {
                refuse(name, library_error());
                return {};
            }
            if (got <= 0) break;
            size += static_cast<std::size_t>(got);
            if (got < 512) break;
        }
        return {block_.data(), size};
    }

    std::string make_parent(const std::string& name) const {
        const std::filesystem::path path = folder_ + '/' + name;
        std::error_code reported_by_open;
        std::filesystem::create_directories(path.parent_path(), reported_by_open);
        return path;
    }

    bool fits(const std::string& name, std::uint64_t size_bytes) {
        const std::uint64_t limit = unpacker_.limits_.unpacked_bytes;
        if (size_bytes <= limit - unpacker_.bytes_written_) return true;
        // Skipping an entry means unpacking it, which would be no quick refusal.
        stop(fmt::format("unpacks to more than {}; unpacking stopped at {}", kit::size_in_words(limit), name),
             "Raise --max-unpacked-size, or unpack it yourself and give the folder.");
        return false;
    }

    bool count_file() {
        const std::uint64_t limit = unpacker_.limits_.unpacked_files;
        if (++unpacker_.files_written_ <= limit) return true;
        stop(fmt::format("holds more than {}; the rest were not unpacked", kit::counted(limit, "file")),
             "Raise --max-unpacked-files, or unpack it yourself and give the folder.");
        return false;
    }

    std::string library_error() const {
        const char* text = archive_error_string(reader_.get());
        return std::string(kit::trim(text != nullptr ? text : "no detail"));
    }

    void damaged(const std::string& name) {
        stop(fmt::format("is cut short or damaged near offset {}{} ({}); the part before that was read",
                         std::max<std::int64_t>(archive_filter_bytes(reader_.get(), -1), 0),
                         name.empty() || !result_.is_archive ? "" : ", in " + name, library_error()),
             "Copy it again, or pack it again on the machine that ran the job.");
    }

    void refuse(const std::string& name, const std::string& cause) {
        if (refused_++ > 0) return;
        problem(fmt::format("holds '{}', which was not unpacked: {}", name, cause),
                "If you trust the archive, unpack it yourself and give the folder.");
    }

    void stop(std::string cause, std::string advice) {
        if (!stopped_) problem(std::move(cause), std::move(advice));
        stopped_ = true;
    }

    void problem(std::string cause, std::string advice) {
        result_.problems.push_back({"", std::move(cause), std::move(advice)});
    }

    std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
    Unpacker& unpacker_;
    const std::string& folder_;
    const std::vector<std::string>& unpacked_beside_;
    std::vector<char> block_;
    Unpacked result_;
    std::uint64_t refused_ = 0;
    bool stopped_ = false;
};

Unpacked Unpacker::unpack(const std::string& packed_path, const std::string& folder, const std::string& single_name,
                          const std::vector<std::string>& unpacked_beside) {
    return Extraction(*this, folder, unpacked_beside).run(packed_path, single_name);
}

}  // namespace npudiag::host
