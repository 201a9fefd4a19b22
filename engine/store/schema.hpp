#pragma once

#include "engine/core/task.hpp"

namespace stakes {

struct TableSpec {
    // How two copies of a session's rows compare, when one copy has gone on.
    enum class Growth { rows_are_added, interrupted_rows_finish, journals_lengthen, derived, in_any_copy };

    std::string name;
    Columns columns;
    std::string constraints;
    bool has_rowid = false;
    Growth growth = Growth::rows_are_added;
    // Only for rows that are always written from a record. A merge copies others as they are, with any column empty
    // that they gained later.
    bool not_null = false;

    // Then merging copies its rows, and withdrawal erases them.
    bool belongs_to_sessions() const { return columns[0].name == "session"; }
    std::string definition() const;
};

struct ViewSpec {
    std::string name;
    Names columns;
    std::string query;

    std::string definition() const;
};

std::string column_definition(const ColumnSpec& column);
std::string attempts_table(std::string_view type);

// Everything in data.sqlite, as it follows from the records. docs/data.md explains each table.
struct Schema {
    std::vector<TaskType> types;
    Names parameters;  // that the fits view has columns for

    std::vector<TableSpec> tables() const;
    std::vector<ViewSpec> views() const;
    Columns frames_view_columns() const;
};

}  // namespace stakes
