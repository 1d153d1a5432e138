// SQLite with owners and exceptions.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

struct sqlite3;
struct sqlite3_stmt;

namespace npudiag::host {

// what() names the database.
struct StoreError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class Statement {
public:
    // Starts it anew. A std::optional with no value, or a null const char*, is NULL.
    template <class... Values>
    Statement& bind(const Values&... values) {
        reset();
        [[maybe_unused]] int position = 0;
        (bind_one(++position, values), ...);
        return *this;
    }
    template <class... Values>
    void run(const Values&... values) {
        bind(values...).next();
    }
    // False after the last row.
    bool next();

    // Valid until the next row; NULL reads as "" or 0.
    std::string_view text(int column) const;
    std::string string(int column) const { return std::string(text(column)); }
    std::int64_t integer(int column) const;
    std::uint64_t count(int column) const { return static_cast<std::uint64_t>(integer(column)); }
    bool is_null(int column) const;

private:
    friend class Database;
    explicit Statement(sqlite3_stmt* handle);

    template <class Value>
    void bind_one(int position, const Value& value) {
        if constexpr (std::is_integral_v<Value>) {
            bind_integer(position, static_cast<std::int64_t>(value));
        } else if constexpr (std::is_pointer_v<Value>) {
            if (value != nullptr) bind_text(position, value);
        } else {
            bind_text(position, value);
        }
    }
    template <class Value>
    void bind_one(int position, const std::optional<Value>& value) {
        if (value) bind_one(position, *value);
    }
    void reset();
    void bind_integer(int position, std::int64_t value);
    void bind_text(int position, std::string_view value);

    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

class Database {
public:
    // `recover` reads, but first undoes what a writer has left half done. Use it only on a copy.
    enum class Mode : std::uint8_t { create, read, recover };

    Database(const std::string& path, Mode mode);

    // It cannot be read before a journal is played back.
    bool needs_recovery();
    void execute(const char* sql);
    std::int64_t last_row_id() const;
    Statement prepare(std::string_view sql);
    template <class... Values>
    Statement query(std::string_view sql, const Values&... values) {
        Statement statement = prepare(sql);
        statement.bind(values...);
        return statement;
    }
    template <class... Values>
    void run(std::string_view sql, const Values&... values) {
        prepare(sql).run(values...);
    }
    // The first column of the first row, or 0.
    template <class... Values>
    std::int64_t number(std::string_view sql, const Values&... values) {
        Statement row = query(sql, values...);
        return row.next() ? row.integer(0) : 0;
    }

private:
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace npudiag::host
