#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>

#include "engine/core/files.hpp"
#include "engine/core/record.hpp"
#include "engine/table/table.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace stakes {

// SQLite, with every value bound and never spliced. A text parameter is stored as a blob where the SQL casts it.
class Database {
public:
    Database(const Path& file, bool create);

    // An empty one that nobody else can open, and that is gone when it is closed.
    static Database temporary(std::string name);
    // A snapshot of that sort.
    Database temporary_copy();
    // Lets queries read another database, as `other.TABLE`, while `body` runs.
    void with_other(Database& other, const std::function<void()>& body);

    void script(const std::string& sql);
    void execute(const std::string& sql, const Row& parameters = {});
    // For many rows: the statement is looked up once.
    std::function<void(const Row&)> prepared(const std::string& sql);
    Table query(const std::string& sql, const Row& parameters = {});
    void append(Table& table, const std::string& sql, const Row& parameters);
    // `take` must not use this database.
    void each_row(const std::string& sql, const Row& parameters,
                  const std::function<void(std::span<const Value>)>& take);
    Value first(const std::string& sql, const Row& parameters = {});
    // The different texts in the first column.
    Names texts(const std::string& sql, const Row& parameters = {});
    // Of a table or view; none if there is no such thing.
    Names column_names(std::string_view table);

    // All or nothing. It takes the write lock at once, so that it cannot fail halfway for want of it.
    void transaction(const std::function<void()>& body) { between("BEGIN IMMEDIATE", body, "COMMIT"); }
    // The same, but always undone.
    void trial_transaction(const std::function<void()>& body) { between("BEGIN IMMEDIATE", body, "ROLLBACK"); }
    // Many queries from one snapshot, under one lock.
    void reading(const std::function<void()>& body) { between("BEGIN", body, "COMMIT"); }

    void wait_at_most(int milliseconds);
    const std::string& name() const { return name_; }

private:
    struct Closer {
        void operator()(sqlite3* connection) const;
        void operator()(sqlite3_stmt* statement) const;
    };

    Database(std::string name, Path file, int flags);

    void copy_from(Database& source, const char* schema);
    sqlite3_stmt* prepare(const std::string& sql);
    template <class OnRow>
    void run(sqlite3_stmt* statement, const Row& parameters, OnRow on_row);
    void check(int code) const;
    void between(const std::string& begin, const std::function<void()>& body, const std::string& end);

    std::string name_;  // for messages
    Path file_;         // empty for a temporary copy
    std::unique_ptr<sqlite3, Closer> connection_;
    std::map<std::string, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

// Names of tables and columns, for SQL.
std::string sql_name(std::string_view name);
std::string sql_names(const Names& names);
// "TABLE (a, b) VALUES (?, ?)", to follow INSERT INTO or REPLACE INTO.
std::string insertion(std::string_view table, const Columns& columns);

}  // namespace stakes
