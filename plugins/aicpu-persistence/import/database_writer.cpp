#include "import/database_writer.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "import/sqlite_handles.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/say.hpp"

namespace aicpu {

using npudiag::say;

class DatabaseWriter::Database {
public:
    Database(std::string path, UnitLayout layout) : path_(std::move(path)), file_(path_) {
        // The file is ours alone until it gets its name, so it needs no journal and no locks, which NFS may lack.
        sqlite3* opened = nullptr;
        const int status = sqlite3_open_v2(file_.partial_path().c_str(), &opened,
                                           SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, "unix-none");
        connection_.reset(opened);
        check(status);
        execute(
            fmt::format("PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; "
                        "PRAGMA cache_size = -256; BEGIN; PRAGMA user_version = {}",
                        static_cast<int>(layout)));
    }

    void execute(const std::string& sql) {
        check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
    }

    Statement prepare(const std::string& sql) {
        sqlite3_stmt* statement = nullptr;
        check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr));
        return Statement(statement);
    }

    void check(int status) const {
        if (status == SQLITE_OK || status == SQLITE_DONE) return;
        // "disk I/O error" alone would hide a quota or a limit on file size.
        int error = 0;
        if (status == SQLITE_IOERR) sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_LAST_ERRNO, &error);
        if (status == SQLITE_FULL) error = ENOSPC;
        throw std::runtime_error(
            say("cannot write {path}: {cause}",
                {{"path", path_}, {"cause", error != 0 ? kit::system_cause(error) : Text(sqlite3_errstr(status))}}));
    }

    void close() {
        execute("COMMIT");
        connection_.reset();
    }

    void publish() { file_.commit(); }

private:
    std::string path_;
    npudiag::kit::OutputFile file_;
    Connection connection_;
};

// Inserts many rows with each statement, as SQLite's cost to start and end one is more than that of a row.
class DatabaseWriter::TableWriter {
public:
    TableWriter(Database& database, const TableSchema& schema, UnitLayout layout, std::size_t columns)
        : database_(database), name_(schema.name), columns_(columns) {
        database_.execute(fmt::format("CREATE TABLE {} ({})", name_,
                                      layout == UnitLayout::ms ? schema.ms_columns : schema.ns_columns));
    }

    void add(std::span<const Value> row) {
        cells_.insert(cells_.end(), row.begin(), row.end());
        for (const Value& value : row) {
            if (value.type == Value::Type::text) texts_ += value.text;
        }
        if (++rows_ % batch_rows != 0) return;
        if (!full_batch_) full_batch_ = prepare_insert(batch_rows);
        insert_held(full_batch_.get());
    }

    std::uint64_t finish() {
        if (!cells_.empty()) insert_held(prepare_insert(cells_.size() / columns_).get());
        full_batch_.reset();
        return rows_;
    }

private:
    // With the widest table, still under the 999 parameters that older SQLite allows.
    static constexpr std::size_t batch_rows = 32;

    Statement prepare_insert(std::size_t rows) {
        // OR FAIL spares a statement journal; no constraint exists that could fail.
        std::string sql = fmt::format("INSERT OR FAIL INTO {} VALUES ", name_);
        for (std::size_t cell = 0; cell < rows * columns_; ++cell) {
            sql += cell == 0 ? "(?" : cell % columns_ == 0 ? "),(?" : ",?";
        }
        return database_.prepare(sql + ")");
    }

    void insert_held(sqlite3_stmt* statement) {
        const char* text = texts_.c_str();
        int parameter = 0;
        for (const Value& value : cells_) {
            ++parameter;
            if (value.type == Value::Type::integer) {
                database_.check(sqlite3_bind_int64(statement, parameter, value.integer));
            } else if (value.type == Value::Type::real) {
                database_.check(sqlite3_bind_double(statement, parameter, value.real));
            } else {
                const auto size = static_cast<int>(value.text.size());
                database_.check(sqlite3_bind_text(statement, parameter, text, size, SQLITE_STATIC));
                text += size;
            }
        }
        database_.check(sqlite3_step(statement));
        sqlite3_reset(statement);
        cells_.clear();
        texts_.clear();
    }

    Database& database_;
    const char* name_;
    std::size_t columns_;
    std::uint64_t rows_ = 0;
    std::vector<Value> cells_;  // of a text only the size is still valid: its bytes are in texts_
    std::string texts_;
    Statement full_batch_;
};

DatabaseWriter::DatabaseWriter(std::string folder, UnitLayout layout) : folder_(std::move(folder)), layout_(layout) {}

DatabaseWriter::~DatabaseWriter() = default;

void DatabaseWriter::add_row(Table table, std::span<const Value> row) {
    auto& writer = tables_.at(static_cast<std::size_t>(table));
    if (!writer) {
        const TableSchema& schema = schema_of(table);
        auto& database = databases_[schema.file];
        if (!database) database = std::make_unique<Database>(folder_ + "/" + schema.file, layout_);
        writer = std::make_unique<TableWriter>(*database, schema, layout_, row.size());
    }
    writer->add(row);
}

std::vector<StoredTable> DatabaseWriter::commit() {
    std::vector<StoredTable> stored;
    for (std::size_t index = 0; index < table_count; ++index) {
        const TableSchema& schema = schema_of(static_cast<Table>(index));
        if (tables_[index]) stored.push_back({schema.file, schema.name, tables_[index]->finish()});
    }
    // All are written before the first gets its name, so a full disk leaves none of the set.
    for (auto& [name, database] : databases_) database->close();
    for (auto& [name, database] : databases_) database->publish();
    return stored;
}

}  // namespace aicpu
