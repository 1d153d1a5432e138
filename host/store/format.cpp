#include "store/format.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <set>

#include "npudiag/kit/files.hpp"
#include "npudiag/say.hpp"
#include "system/descriptor.hpp"
#include "system/errors.hpp"
#include "system/temporary_folder.hpp"

namespace embedded {
extern const std::string_view store_schema;
extern const std::string_view store_schema_2;
}  // namespace embedded

namespace npudiag::host {
namespace {

constexpr int application_id = 0x4e505544;  // "NPUD"
constexpr std::size_t application_id_offset = 68;

bool has_our_header(const std::string& start) {
    return start.starts_with("SQLite format 3") && start.size() == application_id_offset + 4 && start.ends_with("NPUD");
}

// Temporary tables leave the file as it is.
void add_missing_tables(Database& database) {
    constexpr std::string_view start = "CREATE TABLE ";
    const std::string_view schema = embedded::store_schema_2;
    std::set<std::string, std::less<>> present;
    for (Statement row = database.query("SELECT name FROM sqlite_master"); row.next();) present.insert(row.string(0));
    for (std::size_t at = schema.find(start); at != std::string_view::npos; at = schema.find(start, at + 1)) {
        const std::string_view table = schema.substr(at + start.size(), schema.find(";\n", at) - at - start.size());
        if (!present.contains(table.substr(0, table.find(' '))))
            database.execute(fmt::format("CREATE TEMP TABLE {}", table).c_str());
    }
}

// Such a journal ends with a path and SQLite's magic number. Once it has played the journal back, SQLite deletes
// whatever file has that path. Ours never have one, as no transaction spans databases.
bool names_a_super_journal(const std::string& journal_path) {
    const Descriptor journal(open(journal_path.c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 8> end{};
    const off_t offset = lseek(journal.get(), -static_cast<off_t>(end.size()), SEEK_END);
    if (offset < 0) return false;
    read_at(journal.get(), static_cast<std::uint64_t>(offset), end.data(), end.size());
    return std::string_view(end.data(), end.size()) == "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7";
}

// With a journal and no lock, the writer was killed, or is at work on a machine whose locks we cannot see. So its last
// transaction is undone in a copy.
Database open_last_commit(const std::string& path, const std::function<std::string()>& room_for_copy) {
    namespace fs = std::filesystem;
    const std::string journal = fs::canonical(path).native() + "-journal";
    if (Database database(path, Database::Mode::read); !fs::exists(journal) || !database.needs_recovery())
        return database;
    const TemporaryFolder folder(room_for_copy());
    const std::string copy = folder.path() + '/' + store_name;
    const auto copy_writable = [](const std::string& from, const std::string& to) {
        std::error_code error;
        if (fs::copy_file(from, to, error)) fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
        if (error && error != std::errc::no_such_file_or_directory)
            throw kit::SystemError(error.value(), say("cannot copy {path}", {{"path", from}}));
    };
    // A live writer may commit between the two copies. Each journal starts with a number of its own.
    const auto state = [&] { return std::pair(fs::last_write_time(path), kit::read_file(journal, 28)); };
    for (int attempt = 0;; ++attempt) {
        const auto before = state();
        for (const char* suffix : {"", "-journal"}) fs::remove(copy + suffix);
        copy_writable(path, copy);
        copy_writable(journal, copy + "-journal");
        if (state() == before) break;
        if (attempt == 10)
            throw WrongCall(say("{path} is being written; try again once its run has ended", {{"path", path}}));
    }
    if (names_a_super_journal(copy + "-journal"))
        throw StoreError(say("{path} was not written by npudiag", {{"path", journal}}));
    Database database(copy, Database::Mode::recover);
    // While the folder is still there.
    database.execute("PRAGMA schema_version");
    return database;
}

}  // namespace

bool is_run_folder(const std::string& folder) {
    return has_our_header(kit::read_file(folder + '/' + store_name, application_id_offset + 4).value_or(""));
}

Database create_store(const std::string& path) {
    Database database(path, Database::Mode::create);
    // No WAL, as outputs may lie on NFS. The journal alone survives SIGKILL; the last commit also syncs.
    database.execute(
        fmt::format("PRAGMA synchronous = OFF; BEGIN; PRAGMA application_id = {}; PRAGMA user_version = {}; {} {}",
                    application_id, store_format, embedded::store_schema, embedded::store_schema_2)
            .c_str());
    return database;
}

std::string usual_room_for_copy() {
    std::error_code unusable;
    const std::filesystem::path folder = std::filesystem::temp_directory_path(unusable);
    return unusable ? "/tmp" : folder;
}

Database open_store(const std::string& place, const std::function<std::string()>& room_for_copy) {
    std::error_code ignored;
    const std::string path = std::filesystem::is_directory(place, ignored) ? std::filesystem::path(place) / store_name
                                                                           : std::filesystem::path(place);
    const auto start = kit::read_file(path, application_id_offset + 4);
    if (!start) throw WrongCall(say("cannot open {path}: {cause}", {{"path", path}, {"cause", kit::system_cause()}}));
    if (start->empty())
        throw WrongCall(say("{path} is empty: its run is unfinished, or the copy failed", {{"path", path}}));
    if (!has_our_header(*start)) throw WrongCall(say("{path} is damaged, or no run of npudiag", {{"path", path}}));
    try {
        Database database = open_last_commit(path, room_for_copy);
        const std::int64_t format = database.number("PRAGMA user_version");
        if (format > store_format) {
            throw WrongCall(
                say("{path} has format {format}, from a newer npudiag; this one reads up to format {newest}",
                    {{"path", path}, {"format", format}, {"newest", store_format}}));
        }
        add_missing_tables(database);
        if (database.number("SELECT count(*) FROM run") != 1)
            throw WrongCall(say("{path} is damaged: it describes no run", {{"path", path}}));
        return database;
    } catch (const StoreError& error) {
        throw WrongCall(say("the stored run is damaged: {cause}", {{"cause", Text(error.what())}}));
    }
}

}  // namespace npudiag::host
