#include "store/sqlite.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include <filesystem>
#include <system_error>

#include "npudiag/kit/files.hpp"
#include "npudiag/say.hpp"
#include "system/descriptor.hpp"
#include "system/log.hpp"
#include "system/signals.hpp"

namespace npudiag::host {
namespace {

[[noreturn]] void throw_store_error(sqlite3* database, const char* path = nullptr) {
    if (path == nullptr) path = sqlite3_db_filename(database, "main");
    const int code = sqlite3_errcode(database);
    const int system_error = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(database) : 0;
    const Text cause = system_error != 0 ? kit::system_cause(system_error) : Text(sqlite3_errmsg(database));
    throw StoreError(say("{name}: {text}", {{"name", path != nullptr ? path : ""}, {"text", cause}}));
}

// As on Lustre without `flock`, or NFS without its lock service. SQLite takes the latter for a busy database.
bool lacks_locks(sqlite3* database) {
    const int result = sqlite3_exec(database, "PRAGMA schema_version", nullptr, nullptr, nullptr);
    if (result != SQLITE_BUSY && result != SQLITE_IOERR) return false;
    // Only now, since closing a file ends all locks that this process has on it.
    const Descriptor file(open(sqlite3_db_filename(database, "main"), O_RDONLY | O_CLOEXEC));
    struct flock lock{};
    lock.l_type = F_RDLCK;
    return file && fcntl(file.get(), F_GETLK, &lock) != 0;
}

// A reader may be a pager that stays open. The run is worth more than the wait.
int wait_for_readers(void* database, int tries) {
    constexpr int pause_ms = 10;
    if (tries == 2000 / pause_ms) {
        log(LogLevel::notice, say("waiting for another program to finish reading {path}",
                                  {{"path", sqlite3_db_filename(static_cast<sqlite3*>(database), "main")}}));
    }
    sqlite3_sleep(pause_ms);
    return interrupted() && tries > 1000 / pause_ms ? 0 : 1;
}

}  // namespace

Statement::Statement(sqlite3_stmt* handle) : handle_(handle, sqlite3_finalize) {}

bool Statement::next() {
    const int result = sqlite3_step(handle_.get());
    if (result != SQLITE_ROW && result != SQLITE_DONE) throw_store_error(sqlite3_db_handle(handle_.get()));
    return result == SQLITE_ROW;
}

std::string_view Statement::text(int column) const {
    const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(handle_.get(), column));
    if (bytes == nullptr) return "";
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(handle_.get(), column); }

bool Statement::is_null(int column) const { return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL; }

void Statement::reset() {
    sqlite3_reset(handle_.get());
    sqlite3_clear_bindings(handle_.get());
}

void Statement::bind_integer(int position, std::int64_t value) { sqlite3_bind_int64(handle_.get(), position, value); }

void Statement::bind_text(int position, std::string_view value) {
    const char* bytes = value.empty() ? "" : value.data();
    // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own macro
    if (sqlite3_bind_text64(handle_.get(), position, bytes, value.size(), SQLITE_TRANSIENT, SQLITE_UTF8) != SQLITE_OK) {
        throw_store_error(sqlite3_db_handle(handle_.get()));
    }
}

Database::Database(const std::string& path, Mode mode) : handle_(nullptr, sqlite3_close_v2) {
    // By default each connection touches 20 pages ahead, and each allocation takes a lock. Both can be turned off only
    // before the first connection.
    [[maybe_unused]] static const int configured =
        sqlite3_config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0) | sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    int flags = mode == Mode::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    if (mode == Mode::create) flags |= SQLITE_OPEN_CREATE;
    const auto open_through = [&](const char* file_system) {
        sqlite3* opened = nullptr;
        // Absolute, so that a folder named "file:x" is not taken for a URI.
        const int result = sqlite3_open_v2(std::filesystem::absolute(path).c_str(), &opened,
                                           flags | SQLITE_OPEN_FULLMUTEX, file_system);
        handle_.reset(opened);
        if (result != SQLITE_OK) throw_store_error(opened, path.c_str());
        // A run.db may come from anyone.
        sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
        sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    };
    open_through(nullptr);
    // A run has one writer, and no reader changes it.
    if (lacks_locks(handle_.get())) open_through("unix-none");
    if (mode == Mode::create) {
        sqlite3_busy_handler(handle_.get(), wait_for_readers, handle_.get());
    } else {
        sqlite3_busy_timeout(handle_.get(), 10'000);
    }
}

std::int64_t Database::last_row_id() const { return sqlite3_last_insert_rowid(handle_.get()); }

bool Database::needs_recovery() {
    return sqlite3_exec(handle_.get(), "PRAGMA schema_version", nullptr, nullptr, nullptr) != SQLITE_OK &&
           sqlite3_extended_errcode(handle_.get()) == SQLITE_READONLY_ROLLBACK;
}

void Database::execute(const char* sql) {
    if (sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr) != SQLITE_OK) throw_store_error(handle_.get());
}

Statement Database::prepare(std::string_view sql) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(handle_.get(), sql.data(), static_cast<int>(sql.size()), &prepared, nullptr) != SQLITE_OK) {
        throw_store_error(handle_.get());
    }
    return Statement(prepared);
}

}  // namespace npudiag::host
