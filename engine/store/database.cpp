#include "engine/store/database.hpp"

#include <sqlite3.h>

#include "engine/core/error.hpp"

namespace stakes {

void Database::Closer::operator()(sqlite3* connection) const { sqlite3_close(connection); }
void Database::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Database::Database(const Path& file, bool create) : file_(file) {
    sqlite3* connection = nullptr;
    // Absolute, so that a name which starts with "file:" is no URI.
    const int code = sqlite3_open_v2(
        std::filesystem::absolute(file).c_str(), &connection,
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
    connection_.reset(connection);
    check(code);
    wait_at_most(5000);
    // EXTRA also syncs the folder once the rollback journal is deleted, without which a power cut could undo a commit.
    script(
        "PRAGMA trusted_schema = OFF; PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON");
}

void Database::wait_at_most(int milliseconds) { sqlite3_busy_timeout(connection_.get(), milliseconds); }

void Database::check(int code) const {
    if (code == SQLITE_OK || code == SQLITE_DONE) return;
    const std::string name = file_.string();
    if (code == SQLITE_NOTADB) refuse("{} is not a database. It was left untouched.", name);
    if (code == SQLITE_CORRUPT) refuse("{} is damaged, and was left untouched. Restore it from a copy.", name);
    if (code == SQLITE_BUSY) fail("{} is locked by another program. Close whatever has it open.", name);
    if (code == SQLITE_FULL) fail("the disk that holds {} is full. Make room on it.", name);
    if (code == SQLITE_READONLY)
        fail("{} or its folder is read-only. Allow writing, or copy the study elsewhere.", name);
    fail("{}: {}", name, sqlite3_errmsg(connection_.get()));
}

void Database::between(const std::string& begin, const std::function<void()>& body) {
    script(begin);
    try {
        body();
        script("COMMIT");
    } catch (...) {
        sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

void Database::script(const std::string& sql) {
    check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

sqlite3_stmt* Database::prepare(const std::string& sql) {
    auto& kept = statements_[sql];
    if (!kept) {
        sqlite3_stmt* statement = nullptr;
        check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr));
        kept.reset(statement);
    }
    return kept.get();
}

void Database::run(sqlite3_stmt* statement, const Row& parameters, Table* into) {
    // An unfinished statement would keep the file locked.
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> resetter(statement, sqlite3_reset);
    int index = 0;
    for (const Value& value : parameters) {
        ++index;
        if (value.empty()) {
            check(sqlite3_bind_null(statement, index));
        } else if (value.type() == Type::integer) {
            check(sqlite3_bind_int64(statement, index, value.whole()));
        } else if (value.type() == Type::real) {
            check(sqlite3_bind_double(statement, index, value.number()));
        } else {
            const std::string text = value.text();
            check(sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
        }
    }
    int code = SQLITE_ROW;
    while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int at = 0; into != nullptr && at < std::ssize(into->columns); ++at) {
            Column& column = into->columns[at];
            switch (sqlite3_column_type(statement, at)) {
                case SQLITE_NULL: column.add({}); break;
                case SQLITE_INTEGER: column.add(sqlite3_column_int64(statement, at)); break;
                case SQLITE_FLOAT: column.add(sqlite3_column_double(statement, at)); break;
                default: {
                    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, at));
                    column.add_text({bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement, at))});
                }
            }
        }
    }
    check(code);
}

void Database::execute(const std::string& sql, const Row& parameters) { run(prepare(sql), parameters, nullptr); }

void Database::append(Table& table, const std::string& sql, const Row& parameters) {
    sqlite3_stmt* statement = prepare(sql);
    for (auto at = static_cast<int>(table.columns.size()); at < sqlite3_column_count(statement); ++at) {
        table.columns.emplace_back(sqlite3_column_name(statement, at));
    }
    run(statement, parameters, &table);
}

Table Database::query(const std::string& sql, const Row& parameters) {
    Table table;
    append(table, sql, parameters);
    return table;
}

Value Database::first(const std::string& sql, const Row& parameters) {
    const Table table = query(sql, parameters);
    return table.rows() == 0 ? Value() : table.columns[0].value(0);
}

void Database::insert(std::string_view table, const Names& columns, const Row& values) {
    execute(fmt::format("INSERT INTO {} ({}) VALUES ({})", table, quoted_list(columns), placeholders(values.size())),
            values);
}

std::string quoted_list(const Names& columns) { return '"' + join(columns, "\", \"") + '"'; }

std::string placeholders(std::size_t count) { return join(Names(count, "?")); }

}  // namespace stakes
