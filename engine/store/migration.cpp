#include "engine/store/migration.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/error.hpp"
#include "engine/store/bids_labels.hpp"
#include "engine/store/history.hpp"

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

// This is how SQLite's manual of ALTER TABLE loosens a constraint without rewriting the rows, which may be millions.
void loosen(Database& database, const std::string& table, const std::string& from, const std::string& to) {
    const std::int64_t schema_version = database.first("PRAGMA schema_version").whole();
    database.script("PRAGMA writable_schema = ON");
    database.execute("UPDATE sqlite_schema SET sql = replace(sql, ?, ?) WHERE name = ?", {from, to, table});
    database.script(fmt::format("PRAGMA schema_version = {}; PRAGMA writable_schema = RESET", schema_version + 1));
}

void from_format_1(Database& database) {
    give_tasks_their_own_versions(database);
    give_estimates_their_own_rows(database);
    loosen(database, "step_frames", " NOT NULL", "");  // it required one task's column of every frame
}

void tell_declined_from_stopped(Database& database) {
    loosen(database, "sessions", "'stopped')", "'stopped', 'declined')");
    database.script(
        "UPDATE sessions SET status = 'declined' WHERE status != 'complete' AND EXISTS (SELECT 1 FROM form_attempts "
        "WHERE session = id AND phase = 'consent' AND correct = 0 AND "
        "step >= (SELECT max(first_step) FROM sittings WHERE session = id))");
}

// An exclusion that was undone left only a sentence in the notes.
void give_undone_exclusions_a_history(Database& database) {
    const std::string opening = "Included again after exclusion (";
    for (const Session& session : load_sessions(database, "instr(notes, ?)", {opening})) {
        const std::string notes = session.notes + ' ';
        History history;
        for (auto at = notes.find(opening); at != std::string::npos; at = notes.find(opening, at + 1)) {
            const std::size_t reason = at + opening.size();
            history.infer(Detail::notes, std::string(trim(notes.substr(0, at))));
            history.infer(Detail::excluded, notes.substr(reason, notes.find("). ", reason) - reason));
            history.infer(Detail::excluded, "");
        }
        History(session, history.amendments()).save(database, session);
    }
}

// Any of these people may have been exported, so where IDs compete for a label, it is settled now.
void settle_contested_labels(Database& database) {
    const std::vector<Session> sessions = load_sessions(database);
    const auto plain_label = [](const Session& each) {
        return label_digest(each.kind, letters_and_digits(each.participant));
    };
    std::map<std::string, std::set<std::string>> ids;
    for (const Session& session : sessions) ids[plain_label(session)].insert(session.participant);
    const std::map<std::int64_t, std::string> labels = bids_labels(sessions, {});
    for (const Session& session : sessions) {
        if (session.visit == 1 && ids[plain_label(session)].size() > 1)
            database.execute("UPDATE sessions SET bids_label = ? WHERE id = ?", {labels.at(session.id), session.id});
    }
}

void add_session_column(Database& database, const std::string& name, std::string_view definition) {
    if (index_of(database.column_names("sessions"), name) < 0)
        database.script(fmt::format("ALTER TABLE sessions ADD COLUMN {} {}", sql_name(name), definition));
}

void from_format_3(Database& database) {
    add_session_column(database, "group", "TEXT NOT NULL DEFAULT ''");
    add_session_column(database, "planned_visits", "INTEGER NOT NULL DEFAULT 1");
}

void from_format_2(Database& database) {
    tell_declined_from_stopped(database);
    add_session_column(database, "deal", "INTEGER NOT NULL DEFAULT 1");
    add_session_column(database, "bids_label", "TEXT NOT NULL DEFAULT ''");
    from_format_3(database);  // a history is saved with today's columns
    give_undone_exclusions_a_history(database);
    settle_contested_labels(database);
}

// Each finds the tables that are new, but not yet the columns that the old ones have gained.
constexpr std::array<void (*)(Database&), format_version - 1> migration_steps{from_format_1, from_format_2,
                                                                              from_format_3};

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
