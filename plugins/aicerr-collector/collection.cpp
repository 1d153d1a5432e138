#include "collection.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "dump_names.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"

namespace aicerr {

namespace kit = npudiag::kit;

namespace {

// The bytes on disk, so a packed log stays packed. It stops at the size that the file had, as a log may still grow.
void copy_bytes(const npudiag::Run& run, const npudiag::File& file, kit::OutputFile& target) {
    constexpr std::uint64_t step_bytes = 1U << 20U;
    const auto cannot_copy = [&] {
        return std::system_error(errno, std::generic_category(), fmt::format("cannot copy {}", file.path()));
    };
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> source(std::fopen(file.disk_path(), "rbe"), std::fclose);
    if (!source) throw cannot_copy();
    std::string block;
    for (std::uint64_t left = file.size_bytes(); left > 0;) {
        run.stop_if_cancelled();
        const std::size_t wanted = std::min(left, step_bytes);
        ssize_t size = block.empty() ? sendfile(target.descriptor(), fileno(source.get()), nullptr, wanted) : -1;
        if (size < 0) {
            // Not every file system can copy within the kernel.
            block.resize(step_bytes);
            size = read(fileno(source.get()), block.data(), wanted);
            if (size < 0) throw cannot_copy();
            target.write({block.data(), static_cast<std::size_t>(size)});
        }
        if (size == 0) return;
        left -= static_cast<std::uint64_t>(size);
    }
}

}  // namespace

std::string incident_folder(std::size_t number) { return fmt::format("aicerror_{}", number); }

std::vector<CollectedFile> files_to_collect(const IncidentFiles& files) {
    std::vector<CollectedFile> all;
    const auto add = [&](const char* folder, const MaybeFile& file) {
        if (file) all.push_back({folder, &*file});
    };
    all.reserve(files.logs.size());
    for (const FoundFile& log : files.logs) all.push_back({"plog", &log});
    add("dump", files.dump);
    for (const FoundFile& dump : files.later_dumps) all.push_back({"dump", &dump});
    add("dump", files.mapping);
    add("compile", files.kernel_json);
    add("compile", files.object);
    add("compile", files.host_object);
    for (const FoundFile& cce : files.cce) all.push_back({"compile", &cce});
    add("compile", files.loc_json);
    add("graph", files.graph);
    return all;
}

bool Collector::collect(std::size_t number, const IncidentFiles& files) {
    if (number > 0 && copied_bytes_ >= limit_bytes_) {
        ++passed_over_;
        return false;
    }
    const std::string root = fmt::format("{}/{}/collection/", input_.run().output_folder(), incident_folder(number));
    std::map<std::string, unsigned> uses;
    std::map<std::string, std::string> mappings;
    try {
        for (const auto& [kind, file] : files_to_collect(files)) {
            std::string name(kit::base_name(file->path));
            std::string folder = root + kind + '/';
            // debug/plog and run/plog can hold files of one name.
            if (const unsigned use = ++uses[folder + name]; use > 1) folder += fmt::format("{}/", use);
            if (name.size() > longest_name_bytes) {
                mappings[folder] += fmt::format("{},{}\n", hashed_name(name), name);
                name = hashed_name(name);
            }
            copy(*file, folder + name);
        }
        for (const auto& [folder, rows] : mappings) kit::write_file(folder + std::string(mapping_file_name), rows);
    } catch (const std::system_error& error) {
        if (first_failure_.empty()) first_failure_ = error.what();
        return false;
    }
    return true;
}

void Collector::finish() const {
    if (!first_failure_.empty()) input_.run().remark(fmt::format("The collection is incomplete: {}.", first_failure_));
    if (passed_over_ == 0) return;
    input_.run().remark(
        fmt::format("The files of the last {} were not collected, as the copies had reached {}. Raise --collect-limit, "
                    "or pick one with --device.",
                    kit::counted(passed_over_, "AI Core error"), kit::size_in_words(limit_bytes_)));
}

// Incidents share logs and kernels. Links are between our own copies only: one to the input would let it change.
void Collector::copy(const FoundFile& file, const std::string& target) {
    if (const auto earlier = copies_.find(file.index); earlier != copies_.end()) {
        std::filesystem::create_directories(target.substr(0, target.rfind('/')));
        if (link(earlier->second.c_str(), target.c_str()) == 0) return;
    }
    kit::OutputFile copy(target);
    copy_bytes(input_.run(), input_.all()[file.index], copy);
    copy.commit();
    copied_bytes_ += input_.all()[file.index].size_bytes();
    copies_[file.index] = target;
}

}  // namespace aicerr
