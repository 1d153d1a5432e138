#include "input/unpacker.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <utime.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "input/compressed_source.hpp"
#include "input/entry_layers.hpp"
#include "input/same_content.hpp"
#include "input/sniff.hpp"
#include "npudiag/kit/encoding.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "system/descriptor.hpp"
#include "system/libarchive.hpp"
#include "system/log.hpp"
#include "system/signals.hpp"

namespace npudiag::host {
namespace {

namespace fs = std::filesystem;

constexpr const char* pack_again = phrase("Copy it again, or pack it again on the machine that ran the job.");

// What may be filled, so that the results still fit.
std::uint64_t disk_room_bytes(const std::string& folder) {
    struct statvfs disk{};
    // Some network file systems say 0 for "unknown".
    if (statvfs(folder.c_str(), &disk) != 0 || disk.f_bavail == 0) return UINT64_MAX;
    const std::uint64_t free_bytes = std::uint64_t{disk.f_bavail} * disk.f_frsize;
    return free_bytes - std::min<std::uint64_t>(free_bytes / 4, 1U << 30U);
}

// The entry's place under the folder; nothing if its name leads out. Windows tools write backslashes and GBK.
std::optional<std::string> safe_entry_path(const char* stored) {
    std::string name = stored != nullptr ? stored : "";
    name = kit::gbk_to_utf8(name).value_or(name);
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
    Extraction(Unpacker& unpacker, const PackedFile& packed, const std::string& folder, bool may_be_tar)
        : compressed_(CompressedSource::of(packed)),
          unpacker_(unpacker),
          packed_(packed),
          folder_(folder),
          layers_(folder),
          block_(1U << 16U) {
        LIBARCHIVE(archive_read_support_format_7zip)(reader_.get());
        if (may_be_tar) {
            LIBARCHIVE(archive_read_support_format_tar)(reader_.get());
            // `cat a.tgz b.tgz` leaves an end mark in the middle.
            LIBARCHIVE(archive_read_set_format_option)(reader_.get(), "tar", "read_concatenated_archives", "1");
        }
        LIBARCHIVE(archive_read_support_format_zip)(reader_.get());
        LIBARCHIVE(archive_read_support_format_raw)(reader_.get());
        LIBARCHIVE(archive_read_support_format_empty)(reader_.get());
    }

    // To libarchive, a compressed file that starts with NUL bytes is an empty tar.
    bool saw_empty_tar() const {
        return !has_entries_ && compressed_ && LIBARCHIVE(archive_format)(reader_.get()) == ARCHIVE_FORMAT_TAR;
    }

    Unpacked run() {
        int status = compressed_ ? LIBARCHIVE(archive_read_open)(reader_.get(), compressed_.get(), nullptr,
                                                                 CompressedSource::read, nullptr)
                                 : LIBARCHIVE(archive_read_open_filename)(reader_.get(), packed_.disk_path.c_str(),
                                                                          block_.size());
        while (status >= ARCHIVE_WARN && !stopped_) {
            throw_if_interrupted();
            archive_entry* entry = nullptr;
            status = LIBARCHIVE(archive_read_next_header)(reader_.get(), &entry);
            if (status == ARCHIVE_EOF || status < ARCHIVE_WARN) break;
            if (status == ARCHIVE_RETRY && saw_empty_tar()) break;
            if (status == ARCHIVE_RETRY) {
                // No entry: each further call looks for a header in the next 512 bytes.
                flawed();
                continue;
            }
            has_entries_ = true;
            data_ = {};
            result_.is_archive = LIBARCHIVE(archive_format)(reader_.get()) != ARCHIVE_FORMAT_RAW;
            if (result_.is_archive) {
                take_entry(entry);
            } else {
                take_file(packed_.single_name, 0, 0);
            }
        }
        if (status < ARCHIVE_WARN || (compressed_ && compressed_->problem())) damaged("", library_error());
        if (status == ARCHIVE_EOF && lacks_end_mark()) damaged("", phrase("it has no end mark"));
        make_symbolic_links();
        result_.layers = layers_.count();
        result_.repeated_name = layers_.first_repeat();
        if (refused_ > 0) {
            const std::vector<Argument> first{
                {"path", packed_.path}, {"name", first_refused_}, {"cause", Text(first_refusal_)}};
            const std::string refusal =
                refused_ > 1
                    ? say_counted(refused_ - 1,
                                  "{path} holds '{name}', which was not unpacked ({cause}); nor {count} other was.",
                                  "{path} holds '{name}', which was not unpacked ({cause}); nor {count} others were.",
                                  first)
                    : say("{path} holds '{name}', which was not unpacked ({cause}).", first);
            problem(refusal, phrase("If you trust the archive, unpack it yourself and give the folder."));
        }
        return std::move(result_);
    }

private:
    // What libarchive has handed over of the entry's data.
    struct EntryData {
        std::string_view bytes{};  // not yet taken
        std::uint64_t zeros = 0;   // a sparse file's hole before those
        la_int64_t end = 0;
        bool is_last = false;
    };

    // libarchive takes a cut between two entries of a tar for its end.
    bool lacks_end_mark() const {
        return (LIBARCHIVE(archive_format)(reader_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
               !is_flawed_ &&
               LIBARCHIVE(archive_filter_bytes)(reader_.get(), 0) ==
                   LIBARCHIVE(archive_read_header_position)(reader_.get());
    }

    void take_entry(archive_entry* entry) {
        if (LIBARCHIVE(archive_entry_filetype)(entry) == AE_IFDIR) return;
        const char* stored = LIBARCHIVE(archive_entry_pathname)(entry);
        const auto name = safe_entry_path(stored);
        if (!name) {
            refuse(stored != nullptr ? stored : "", phrase("its name is unreadable or leads out of the archive"));
        } else if (const auto original = safe_entry_path(LIBARCHIVE(archive_entry_hardlink)(entry))) {
            // tar stores the second name of a file as a link to the first.
            if (count_file() &&
                (link(layers_.latest(*original).c_str(), layers_.draft().c_str()) != 0 || layers_.keep_draft(*name))) {
                result_.links.push_back(*name);
            }
        } else if (const char* target = LIBARCHIVE(archive_entry_symlink)(entry)) {
            if (count_file()) symbolic_links_.emplace(*name, target);
        } else if (LIBARCHIVE(archive_entry_filetype)(entry) != AE_IFREG ||
                   LIBARCHIVE(archive_entry_hardlink)(entry) != nullptr) {
            result_.links.push_back(*name);
        } else {
            take_file(*name,
                      static_cast<std::uint64_t>(std::max<std::int64_t>(LIBARCHIVE(archive_entry_size)(entry), 0)),
                      LIBARCHIVE(archive_entry_mtime)(entry));
        }
    }

    // Libraries are looked up by such names. They are made last and lead only to files, so nothing is written
    // through one.
    void make_symbolic_links() {
        const auto make = [&](const std::pair<std::string, std::string>& link) {
            const fs::path within = (fs::path(link.first).parent_path() / link.second).lexically_normal();
            const auto target = within.is_relative() ? safe_entry_path(within.c_str()) : std::nullopt;
            std::error_code absent;
            return target && fs::is_regular_file(layers_.latest(*target), absent) &&
                   symlink(layers_.latest(*target).c_str(), make_parent(link.first).c_str()) == 0;
        };
        // libx.so leads to libx.so.1, and that to libx.so.1.2.
        for (int chain = 0; chain < 4; ++chain) std::erase_if(symbolic_links_, make);
        for (const auto& link : symbolic_links_) result_.links.push_back(link.first);
        std::ranges::sort(result_.links);
    }

    void take_file(const std::string& name, std::uint64_t stated_bytes, std::time_t modified_s) {
        const std::uint64_t refused_before = refused_;
        const std::string_view start = next_block(name);
        if (start.empty() && (stopped_ || refused_ > refused_before)) return;
        const FileKind kind = sniff(start.substr(0, sniff_bytes));
        if (kind == FileKind::model_weights || kind == FileKind::media) return skip_bulk_data(name, stated_bytes);
        if (!count_file() || !fits(name, stated_bytes)) return;
        const std::uint64_t size_bytes = write_draft(name, start);
        // It dates a file that has no times in it. Archives that are to be reproducible give 1970 or 1980.
        constexpr std::time_t year_2001_s = 978307200;
        const utimbuf times{modified_s, modified_s};
        if (modified_s > year_2001_s) utime(layers_.draft().c_str(), &times);
        if (lies_beside(name, size_bytes)) {
            result_.has_files_beside = true;
            unlink(layers_.draft().c_str());
            unpacker_.bytes_written_ -= size_bytes;
        } else if (const std::error_code error = layers_.keep_draft(name)) {
            if (error.value() == ENOSPC || error.value() == EDQUOT) throw kit::SystemError(error.value(), failure());
            refuse(name, error.message());
        }
    }

    void skip_bulk_data(const std::string& name, std::uint64_t stated_bytes) {
        result_.bulk_data.push_back(name);
        // In a compressed tar, skipping costs as much time as unpacking.
        if (compressed_) skipped_bytes_ += stated_bytes;
        if (skipped_bytes_ > unpacker_.limits_.unpacked_bytes) stop_at_size(name);
    }

    // Whether the draft is a copy of what `tar x` or `unzip` left beside the archive.
    bool lies_beside(const std::string& name, std::uint64_t size_bytes) const {
        if (packed_.is_named || !result_.is_archive) return false;
        const fs::path parent = fs::path(packed_.disk_path).parent_path();
        const std::array places{parent / name, parent / fs::path(packed_.single_name).stem() / name};
        return std::ranges::any_of(places, [&](const fs::path& place) {
            std::error_code absent;
            return fs::file_size(place, absent) == size_bytes &&
                   compare_files(place, layers_.draft()) == Likeness::same;
        });
    }

    std::uint64_t write_draft(const std::string& name, std::string_view data) {
        const Descriptor file(open(layers_.draft().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
        if (!file) throw_errno(failure());
        const std::uint64_t written_before = unpacker_.bytes_written_;
        for (; !data.empty() && fits(name, data.size()); data = next_block(name)) {
            throw_if_interrupted();
            write_all(file.get(), data, failure());
            unpacker_.bytes_written_ += data.size();
            show_progress(say("unpacking: {size}", {{"size", kit::size_in_words(unpacker_.bytes_written_)}}));
        }
        return unpacker_.bytes_written_ - written_before;
    }

    std::string failure() const { return say("cannot unpack into {folder}", {{"folder", folder_}}); }

    std::string_view next_block(const std::string& name) {
        std::size_t size = 0;
        while (size < block_.size() && !stopped_) {
            if (data_.zeros > 0) {
                const std::size_t zeros = std::min<std::uint64_t>(data_.zeros, block_.size() - size);
                std::fill_n(block_.data() + size, zeros, '\0');
                data_.zeros -= zeros;
                size += zeros;
            } else if (!data_.bytes.empty()) {
                const std::size_t copied = data_.bytes.copy(block_.data() + size, block_.size() - size);
                data_.bytes.remove_prefix(copied);
                size += copied;
            } else if (data_.is_last) {
                break;
            } else {
                fetch_data(name);
            }
        }
        return {block_.data(), size};
    }

    // Not by archive_read_data, which drops what it has gathered when it meets a cut or a wrong checksum.
    void fetch_data(const std::string& name) {
        const void* bytes = nullptr;
        std::size_t size = 0;
        la_int64_t offset = data_.end;
        const int status = LIBARCHIVE(archive_read_data_block)(reader_.get(), &bytes, &size, &offset);
        data_.is_last = status != ARCHIVE_OK;
        if (status == ARCHIVE_FATAL) return damaged(name, library_error());
        if (status < ARCHIVE_WARN) return refuse(name, library_error());
        if (status < ARCHIVE_OK) flawed();
        if (bytes != nullptr && status != ARCHIVE_EOF) data_.bytes = {static_cast<const char*>(bytes), size};
        if (offset > data_.end) data_.zeros = static_cast<std::uint64_t>(offset - data_.end);
        data_.end = std::max(data_.end, offset);
        if (__builtin_add_overflow(data_.end, data_.bytes.size(), &data_.end)) data_.is_last = true;
    }

    std::string make_parent(const std::string& name) const {
        const fs::path path = layer_folder(folder_, 1) + '/' + name;
        std::error_code reported_by_symlink;
        fs::create_directories(path.parent_path(), reported_by_symlink);
        return path;
    }

    bool fits(const std::string& name, std::uint64_t size_bytes) {
        const std::uint64_t limit = unpacker_.limits_.unpacked_bytes;
        const std::uint64_t room = unpacker_.disk_room_bytes_;
        if (size_bytes <= std::min(limit, room) - unpacker_.bytes_written_) return true;
        // Skipping an entry means unpacking it, which would be no quick refusal.
        if (size_bytes > limit - unpacker_.bytes_written_) {
            stop_at_size(name);
        } else {
            stop_at_limit(say("{path} unpacks to more than the {size} that the output folder's disk can spare; "
                              "unpacking stopped at {name}.",
                              {{"path", packed_.path}, {"size", kit::size_in_words(room)}, {"name", name}}),
                          phrase("Name an output folder on a larger disk with -o."));
        }
        return false;
    }

    void stop_at_size(const std::string& name) {
        stop_at_limit(say("{path} unpacks to more than {size}; unpacking stopped at {name}.",
                          {{"path", packed_.path},
                           {"size", kit::size_in_words(unpacker_.limits_.unpacked_bytes)},
                           {"name", name}}),
                      phrase("Raise --max-unpacked-size, or unpack it yourself and give the folder."));
    }

    bool count_file() {
        const std::uint64_t limit = unpacker_.limits_.unpacked_files;
        if (++unpacker_.files_written_ <= limit) return true;
        stop_at_limit(say("{path} holds more than {files}; the rest were not unpacked.",
                          {{"path", packed_.path}, {"files", kit::counted(limit, "file")}}),
                      phrase("Raise --max-unpacked-files, or unpack it yourself and give the folder."));
        return false;
    }

    std::string library_error() const {
        const char* text = LIBARCHIVE(archive_error_string)(reader_.get());
        return std::string(kit::trim(text != nullptr ? text : phrase("no detail")));
    }

    std::int64_t offset_read() const {
        return std::max<std::int64_t>(LIBARCHIVE(archive_filter_bytes)(reader_.get(), -1), 0);
    }

    // Damage that reading can go past.
    void flawed() {
        if (std::exchange(is_flawed_, true)) return;
        problem(say("{path} is damaged near offset {offset} ({cause}); what it holds there is missing or wrong.",
                    {{"path", packed_.path}, {"offset", offset_read()}, {"cause", Text(library_error())}}),
                pack_again);
    }

    void damaged(const std::string& name, const std::string& cause) {
        if (std::exchange(stopped_, true)) return;
        if (compressed_ && compressed_->problem()) return result_.problems.push_back(*compressed_->problem());
        problem(
            say(name.empty() || !result_.is_archive
                    ? "{path} is cut short or damaged near offset {offset} ({cause}); the part before that was read."
                    : "{path} is cut short or damaged near offset {offset}, in {name} ({cause}); the part before that "
                      "was read.",
                {{"path", packed_.path}, {"offset", offset_read()}, {"name", name}, {"cause", Text(cause)}}),
            pack_again);
    }

    void refuse(const std::string& name, const std::string& cause) {
        if (refused_++ > 0) return;
        first_refused_ = name;
        first_refusal_ = cause;
    }

    void stop_at_limit(std::string message, std::string advice) {
        if (!std::exchange(stopped_, true)) result_.limit_met = {packed_.path, std::move(message), std::move(advice)};
    }

    void problem(std::string message, std::string advice) {
        result_.problems.push_back({packed_.path, std::move(message), std::move(advice)});
    }

    std::unique_ptr<CompressedSource> compressed_;
    std::unique_ptr<archive, int (*)(archive*)> reader_{LIBARCHIVE(archive_read_new)(), LIBARCHIVE(archive_read_free)};
    Unpacker& unpacker_;
    const PackedFile& packed_;
    const std::string& folder_;
    EntryLayers layers_;
    std::vector<char> block_;
    EntryData data_;
    Unpacked result_;
    std::set<std::pair<std::string, std::string>> symbolic_links_;  // name and target
    std::string first_refused_;
    std::string first_refusal_;
    std::uint64_t refused_ = 0;
    std::uint64_t skipped_bytes_ = 0;
    bool has_entries_ = false;
    bool is_flawed_ = false;
    bool stopped_ = false;
};

Unpacked Unpacker::unpack(const PackedFile& packed, const std::string& folder) {
    if (bytes_written_ == 0) disk_room_bytes_ = disk_room_bytes(folder);
    try {
        Extraction extraction(*this, packed, folder, true);
        const Unpacked unpacked = extraction.run();
        return extraction.saw_empty_tar() ? Extraction(*this, packed, folder, false).run() : unpacked;
    } catch (const NoLibarchive& error) {
        return {.problems = {
                    {packed.path,
                     say("{path} was not unpacked: {cause}.", {{"path", packed.path}, {"cause", Text(error.what())}}),
                     phrase("Install libarchive, or unpack it yourself.")}}};
    }
}

}  // namespace npudiag::host
