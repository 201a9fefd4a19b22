#include "engine/store/database.hpp"

#include <sqlite3.h>

#include "engine/core/error.hpp"
#include "engine/core/file_system.hpp"

namespace stakes {

namespace {

constexpr int usual_patience_ms = 5000;  // for another program's lock

std::string_view text_at(sqlite3_stmt* statement, int column) {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement, column))};
}

Value value_at(sqlite3_stmt* statement, int column, int type) {
    switch (type) {
        case SQLITE_NULL: return {};
        case SQLITE_INTEGER: return sqlite3_column_int64(statement, column);
        case SQLITE_FLOAT: return sqlite3_column_double(statement, column);
        default: return text_at(statement, column);
    }
}

// SQLite itself would let everyone read it, and nobody else write it.
const Path& made(const Path& file) {
    create_file(file, usual_permissions);
    return file;
}

}  // namespace

void Database::Closer::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }
void Database::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

// Absolute, so that a name which starts with "file:" is no URI.
Database::Database(const Path& file, bool create)
    : Database(file.string(), std::filesystem::absolute(create ? made(file) : file), 0) {}

Database::Database(std::string name, Path file, int flags) : name_(std::move(name)), file_(std::move(file)) {
    sqlite3* connection = nullptr;
    const int code = sqlite3_open_v2(file_.c_str(), &connection,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | flags, nullptr);
    connection_.reset(connection);
    check(code);
    // Otherwise the quoted name of a column that is missing would be taken for a text.
    for (const int quirk : {SQLITE_DBCONFIG_DQS_DML, SQLITE_DBCONFIG_DQS_DDL})
        check(sqlite3_db_config(connection, quirk, 0, nullptr));
    wait_at_most(usual_patience_ms);
    // EXTRA also syncs the folder once the rollback journal is deleted, without which a power cut could undo a commit.
    script(
        "PRAGMA trusted_schema = OFF; PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON");
}

Database Database::temporary(std::string name) { return {std::move(name), "", SQLITE_OPEN_CREATE}; }

Database Database::temporary_copy() {
    Database copy = temporary("the temporary copy of " + name_);
    copy.copy_from(*this, "main");
    return copy;
}

void Database::copy_from(Database& source, const char* schema) {
    sqlite3_backup* backup = sqlite3_backup_init(connection_.get(), schema, source.connection_.get(), "main");
    if (backup == nullptr) check(sqlite3_errcode(connection_.get()));
    const int code = sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    if (code == SQLITE_FULL)
        fail("there is no room for a temporary copy of {}. Set TMPDIR to a folder that has it.", source.name_);
    source.check(code);
}

void Database::with_other(Database& other, const std::function<void()>& body) {
    // Read-only, or a transaction would lock the other file for writing too. A temporary copy has no name to attach.
    const bool temporary = other.file_.empty();
    execute("ATTACH ? AS other", {temporary ? "" : file_uri(other.file_) + "?mode=ro"});
    try {
        if (temporary) copy_from(other, "other");
        body();
    } catch (...) {
        sqlite3_exec(connection_.get(), "DETACH other", nullptr, nullptr, nullptr);
        throw;
    }
    script("DETACH other");
}

void Database::wait_at_most(int milliseconds) { sqlite3_busy_timeout(connection_.get(), milliseconds); }

void Database::check(int code) const {
    if (code == SQLITE_OK || code == SQLITE_DONE) return;
    const std::string& name = name_;
    if (code == SQLITE_NOMEM) throw std::bad_alloc();
    if (code == SQLITE_NOTADB) refuse("{} is not a database. It was left untouched.", name);
    if (code == SQLITE_CORRUPT) refuse("{} is damaged, and was left untouched. Restore it from a copy.", name);
    if (code == SQLITE_BUSY) fail("{} is locked by another program. Close whatever has it open.", name);
    if (code == SQLITE_FULL) fail("the disk that holds {} is full. Make room on it.", name);
    if (code == SQLITE_READONLY)
        fail("{} or its folder is read-only. Allow writing, or copy the study elsewhere.", name);
    fail("{}: {}", name, sqlite3_errmsg(connection_.get()));
}

void Database::between(const std::string& begin, const std::function<void()>& body, const std::string& end) {
    script(begin);
    try {
        body();
        script(end);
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

template <class OnRow>
void Database::run(sqlite3_stmt* statement, const Row& parameters, OnRow on_row) {
    // An unfinished statement would keep the file locked.
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> resetter(statement, sqlite3_reset);
    if (std::ssize(parameters) != sqlite3_bind_parameter_count(statement))
        fail("{} values do not fit the statement {}", parameters.size(), sqlite3_sql(statement));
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
            // Every use binds anew, so the text need only outlive this one.
            const std::string& text = *value.if_text();
            check(sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8));
        }
    }
    int code = SQLITE_ROW;
    while ((code = sqlite3_step(statement)) == SQLITE_ROW) on_row();
    check(code);
}

void Database::execute(const std::string& sql, const Row& parameters) {
    run(prepare(sql), parameters, [] {});
}

std::function<void(const Row&)> Database::prepared(const std::string& sql) {
    return [this, statement = prepare(sql)](const Row& parameters) { run(statement, parameters, [] {}); };
}

void Database::each_row(const std::string& sql, const Row& parameters,
                        const std::function<void(std::span<const Value>)>& take) {
    sqlite3_stmt* statement = prepare(sql);
    Row row(sqlite3_column_count(statement));
    run(statement, parameters, [&] {
        for (int at = 0; at < std::ssize(row); ++at)
            row[at] = value_at(statement, at, sqlite3_column_type(statement, at));
        take(row);
    });
}

void Database::append(Table& table, const std::string& sql, const Row& parameters) {
    sqlite3_stmt* statement = prepare(sql);
    for (auto at = static_cast<int>(table.columns.size()); at < sqlite3_column_count(statement); ++at) {
        table.columns.emplace_back(sqlite3_column_name(statement, at));
    }
    run(statement, parameters, [&] {
        for (int at = 0; at < std::ssize(table.columns); ++at) {
            const int type = sqlite3_column_type(statement, at);
            if (type == SQLITE_TEXT) {
                table.columns[at].add_text(text_at(statement, at));  // with no copy of a text seen before
            } else {
                table.columns[at].add(value_at(statement, at, type));
            }
        }
    });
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

Names Database::texts(const std::string& sql, const Row& parameters) {
    return query(sql, parameters).columns[0].levels();
}

Names Database::column_names(std::string_view table) {
    return texts("SELECT name FROM pragma_table_info(?, 'main')", {table});
}

std::string sql_name(std::string_view name) { return '"' + replace_all(std::string(name), "\"", "\"\"") + '"'; }

std::string sql_names(const Names& names) {
    std::string list;
    for (const std::string& name : names) list += (list.empty() ? "" : ", ") + sql_name(name);
    return list;
}

std::string insertion(std::string_view table, const Columns& columns) {
    Names places;
    for (const ColumnSpec& column : columns) places.emplace_back(column.type == Type::bytes ? "CAST(? AS BLOB)" : "?");
    return fmt::format("{} ({}) VALUES ({})", table, sql_names(names_of(columns)), join(places));
}

}  // namespace stakes
