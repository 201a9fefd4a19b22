#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>

#include "engine/core/files.hpp"
#include "engine/table/table.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace stakes {

// SQLite, with every value bound and never spliced. A text parameter is stored as a blob where the SQL casts it.
class Database {
public:
    Database(const Path& file, bool create);

    void script(const std::string& sql);
    void execute(const std::string& sql, const Row& parameters = {});
    Table query(const std::string& sql, const Row& parameters = {});
    void append(Table& table, const std::string& sql, const Row& parameters);
    Value first(const std::string& sql, const Row& parameters = {});
    void insert(std::string_view table, const Names& columns, const Row& values);

    // All or nothing. It takes the write lock at once, so that it cannot fail halfway for want of it.
    void transaction(const std::function<void()>& body) { between("BEGIN IMMEDIATE", body); }
    // Many queries from one snapshot, under one lock.
    void reading(const std::function<void()>& body) { between("BEGIN", body); }

    void wait_at_most(int milliseconds);
    const Path& file() const { return file_; }

private:
    struct Closer {
        void operator()(sqlite3* connection) const;
        void operator()(sqlite3_stmt* statement) const;
    };

    sqlite3_stmt* prepare(const std::string& sql);
    void run(sqlite3_stmt* statement, const Row& parameters, Table* into);
    void check(int code) const;
    void between(const std::string& begin, const std::function<void()>& body);

    Path file_;
    std::unique_ptr<sqlite3, Closer> connection_;
    std::map<std::string, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

// Names of columns, for SQL.
std::string quoted_list(const Names& columns);
// "?, ?, ?"
std::string placeholders(std::size_t count);

}  // namespace stakes
