#pragma once

#include <fmt/core.h>

#include "engine/store/database.hpp"

namespace stakes {

// Saving and loading the records that belong to a session. Each names its `table`, and the `key` that orders its rows
// within a session.

constexpr ColumnSpec session_column{
    .name = "session", .help = "The session's number in this copy of the study", .type = Type::integer};

template <class Record>
const Columns& table_columns() {
    static const Columns columns = Columns{session_column} + columns_of<Record>();
    return columns;
}

// Replaces any row with the same key.
template <class Record>
void save_row(Database& database, std::int64_t session, Record record) {
    static const std::string sql = "REPLACE INTO " + insertion(Record::table, table_columns<Record>());
    Row row{session};
    append_cells(row, std::move(record));
    database.execute(sql, row);
}

// Calls `take(session, record)` for each row that meets the condition, in order.
template <class Record, class Take>
void each_row(Database& database, std::string_view condition, const Row& parameters, Take take) {
    const std::string sql =
        fmt::format("SELECT {} FROM {} WHERE {} ORDER BY session, {}", sql_names(names_of(table_columns<Record>())),
                    Record::table, condition, Record::key);
    database.each_row(sql, parameters,
                      [&](std::span<const Value> row) { take(row[0].whole(), from_cells<Record>(row.subspan(1))); });
}

template <class Record>
std::vector<Record> load_rows(Database& database, std::int64_t session) {
    std::vector<Record> records;
    each_row<Record>(database, "session = ?", {session},
                     [&](std::int64_t /*session*/, Record record) { records.push_back(std::move(record)); });
    return records;
}

}  // namespace stakes
