#include "engine/store/migration.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/error.hpp"

namespace stakes {
namespace {

// Format 1 had one stimulus version for everything, and only its part outside the tasks had ever changed.
void give_tasks_their_own_versions(Database& database) {
    const Names header{"session", "step", "task", "phase", "trial", "outcome"};
    const std::string suffix = attempts_table("");
    for (const std::string& table : database.texts("SELECT name FROM sqlite_schema WHERE type = 'table'")) {
        if (!table.ends_with(suffix)) continue;
        Names columns = database.column_names(table);
        std::erase_if(columns, [&](const std::string& column) { return index_of(header, column) >= 0; });
        database.execute(
            "INSERT INTO task_versions (session, first_step, type, stimulus_version, columns) "
            "SELECT session, first_step, ?1, iif(?1 = 'form', stimulus_version, 1), ?2 FROM sittings",
            {table.substr(0, table.size() - suffix.size()), join(columns, ",")});
    }
}

// Its `fits` was a table, with three columns for each parameter. Of the states, it kept only "undetermined" as data.
void give_estimates_their_own_rows(Database& database) {
    const std::string kept =
        "session, task, model, version, trials, free_parameters, log_likelihood, distance, note, undetermined";
    database.script(fmt::format("INSERT INTO model_fits ({0}) SELECT {0} FROM fits", kept));
    const Names columns = database.column_names("fits");
    int number = 0;
    for (const std::string& name : columns) {
        if (index_of(columns, name + "_lower") < 0) continue;
        const std::string sql = fmt::format(
            "INSERT INTO fit_estimates (session, task, model, number, parameter, value, lower, upper, state) "
            "SELECT session, task, model, ?1, ?2, {}, iif(instr(',' || undetermined || ',', ',' || ?2 || ','), "
            "'undetermined', NULL) "
            "FROM fits WHERE {} IS NOT NULL",
            sql_names({name, name + "_lower", name + "_upper"}), sql_name(name));
        database.execute(sql, {++number, name});
    }
    database.script("DROP TABLE fits");
}

// It required one task's column of every frame. This is how SQLite's manual of ALTER TABLE drops a constraint without
// rewriting the rows, of which there are millions.
void let_frames_leave_columns_empty(Database& database) {
    database.script(
        fmt::format("PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, ' NOT NULL', '') WHERE "
                    "name = 'step_frames'; "
                    "PRAGMA schema_version = {}; PRAGMA writable_schema = RESET",
                    database.first("PRAGMA schema_version").whole() + 1));
}

void from_format_1(Database& database) {
    give_tasks_their_own_versions(database);
    give_estimates_their_own_rows(database);
    let_frames_leave_columns_empty(database);
}

// Each finds the tables that are new, but not yet the columns that the old ones have gained.
constexpr std::array<void (*)(Database&), format_version - 1> migration_steps{from_format_1};

bool has_columns(Database& database, const std::string& table, const Names& wanted) {
    const Names present = database.column_names(table);
    return std::ranges::all_of(wanted, [&](const std::string& name) { return index_of(present, name) >= 0; });
}

}  // namespace

bool is_up_to_date(Database& database, const Schema& schema) {
    const auto has_table = [&](const TableSpec& table) {
        return has_columns(database, table.name, names_of(table.columns));
    };
    const auto has_view = [&](const ViewSpec& view) { return has_columns(database, view.name, view.columns); };
    return database.first("PRAGMA user_version").whole() == format_version &&
           std::ranges::all_of(schema.tables(), has_table) && std::ranges::all_of(schema.views(), has_view);
}

void migrate(Database& database, const Schema& schema) {
    const int found = database.first("PRAGMA user_version").integer();
    const std::vector<TableSpec> tables = schema.tables();
    for (const TableSpec& table : tables) {
        const Value definition =
            database.first("SELECT sql FROM sqlite_schema WHERE name = ? COLLATE NOCASE", {table.name});
        if (definition.empty()) {
            database.script(table.definition());
        } else if (table.belongs_to_sessions() && definition.text().find("REFERENCES sessions") == std::string::npos) {
            refuse(
                "the data hold a table {0} that Stakes did not make, and this release needs that name. Nothing was "
                "changed. "
                "Rename it with: ALTER TABLE {0} RENAME TO my_{0}",
                table.name);
        }
    }
    for (int version = found; version > 0 && version < format_version; ++version)
        migration_steps.at(version - 1)(database);
    for (const TableSpec& table : tables) {
        for (const ColumnSpec& column : without(table.columns, database.column_names(table.name)))
            database.script(fmt::format("ALTER TABLE {} ADD COLUMN {}", table.name, column_definition(column)));
    }
    for (const ViewSpec& view : schema.views()) {
        if (found == format_version && has_columns(database, view.name, view.columns)) continue;
        database.script(fmt::format("DROP VIEW IF EXISTS main.{}; {}", view.name, view.definition()));
    }
    database.script(
        fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, format_version));
}

}  // namespace stakes
