#include "bundle/tar_writer.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <ctime>
#include <filesystem>
#include <memory>
#include <stdexcept>

#include "npudiag/kit/files.hpp"
#include "npudiag/say.hpp"
#include "system/descriptor.hpp"
#include "system/libarchive.hpp"
#include "system/log.hpp"
#include "system/signals.hpp"

namespace npudiag::host {
namespace {

// Evidence may name any path, and whoever unpacks the archive must get nothing outside its folder.
std::string path_within(const std::string& top, const std::string& path) {
    std::string within = top;
    for (const std::filesystem::path& part : std::filesystem::path(path).relative_path()) {
        if (!part.empty() && part != ".") within += '/' + (part == ".." ? "__" : part.native());
    }
    return to_valid_utf8(within);
}

class TarWriter {
public:
    explicit TarWriter(const std::string& path) : path_(path), file_(path) {
        fchmod(file_.descriptor(), 0600);
        check(LIBARCHIVE(archive_write_set_format_pax_restricted)(archive_.get()));
        check(LIBARCHIVE(archive_write_add_filter_gzip)(archive_.get()));
        check(LIBARCHIVE(archive_write_open_fd)(archive_.get(), file_.descriptor()));
    }

    void add(const std::string& path, const BundleEntry& entry) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(LIBARCHIVE(archive_entry_new)(),
                                                                              LIBARCHIVE(archive_entry_free));
        LIBARCHIVE(archive_entry_set_pathname)(header.get(), path.c_str());
        LIBARCHIVE(archive_entry_set_mode)(header.get(), AE_IFREG | 0644);
        LIBARCHIVE(archive_entry_set_size)(header.get(), static_cast<la_int64_t>(entry.size_bytes()));
        LIBARCHIVE(archive_entry_set_mtime)(header.get(), entry.modified_s != 0 ? entry.modified_s : std::time(nullptr),
                                            0);
        check(LIBARCHIVE(archive_write_header)(archive_.get(), header.get()));
        if (entry.disk_path.empty()) return write(entry.text);
        const Descriptor source(open(entry.disk_path.c_str(), O_RDONLY | O_CLOEXEC));
        std::string block(1U << 20U, '\0');
        for (std::uint64_t done = 0; done < entry.disk_bytes;) {
            const std::size_t size = std::min<std::uint64_t>(block.size(), entry.disk_bytes - done);
            if (!source || read_at(source.get(), done, block.data(), size) != size)
                throw std::runtime_error(say("cannot read {file} whole", {{"file", entry.disk_path}}));
            write({block.data(), size});
            done += size;
        }
    }

    void commit() {
        check(LIBARCHIVE(archive_write_close)(archive_.get()));
        file_.commit();
    }

private:
    void write(std::string_view bytes) {
        throw_if_interrupted();
        if (LIBARCHIVE(archive_write_data)(archive_.get(), bytes.data(), bytes.size()) < 0) check(ARCHIVE_FATAL);
    }

    void check(int result) const {
        if (result >= ARCHIVE_WARN) return;
        errno = LIBARCHIVE(archive_errno)(archive_.get());
        throw_errno(say("cannot write {path}", {{"path", path_}}));
    }

    std::string path_;
    kit::OutputFile file_;
    std::unique_ptr<archive, int (*)(archive*)> archive_{LIBARCHIVE(archive_write_new)(),
                                                         LIBARCHIVE(archive_write_free)};
};

}  // namespace

void write_tar_gz(const std::string& path, const std::string& top, const std::vector<BundleEntry>& entries) {
    TarWriter writer(path);
    for (const BundleEntry& entry : entries) {
        show_progress(say("packing {path}", {{"path", entry.path}}));
        writer.add(path_within(top, entry.path), entry);
    }
    writer.commit();
}

}  // namespace npudiag::host
