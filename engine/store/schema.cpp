#include "engine/store/schema.hpp"

#include "engine/store/fits.hpp"
#include "engine/store/history.hpp"
#include "engine/store/session.hpp"
#include "engine/store/sittings.hpp"
#include "engine/store/step_records.hpp"

namespace stakes {
namespace {

using Growth = TableSpec::Growth;

template <class Record>
TableSpec session_table(Growth growth = Growth::rows_are_added) {
    return {
        .name = std::string(Record::table),
        .columns = table_columns<Record>(),
        .constraints = fmt::format(
            "PRIMARY KEY (session, {}),\n    FOREIGN KEY (session) REFERENCES sessions ON DELETE CASCADE", Record::key),
        .has_rowid = growth == Growth::journals_lengthen,  // which suits large rows
        .growth = growth};
}

TableSpec sessions_table() {
    return {.name = "sessions",
            .columns = columns_of<Session>(),
            .constraints =
                "PRIMARY KEY (id AUTOINCREMENT),\n    UNIQUE (uuid),\n    FOREIGN KEY (design) REFERENCES designs,\n"
                "    CHECK (kind IN ('real', 'pilot', 'simulated')),\n    CHECK (status IN ('running', 'complete', "
                "'stopped', 'declined'))",
            .has_rowid = true,
            .not_null = true};
}

// Tasks whose frames measure the same thing share a column.
Columns frame_measures(std::span<const TaskType> types) {
    Columns measures;
    for (const TaskType& type : types) measures = measures + without(type.frame_column, names_of(measures));
    return measures;
}

ViewSpec trials_view(const TaskType& type) {
    const Names own = names_of(type.columns);
    ViewSpec view{type.name + "_trials", {"session", "participant", "condition", "task", "trial"}};
    Names selected{"a.session", "s.participant", "s.condition", "a.task", "a.trial"};
    for (const std::string& name : own) {
        view.columns.push_back(name);
        selected.push_back("a." + sql_name(name));
    }
    view.query = fmt::format("SELECT {}\nFROM {} a JOIN sessions s ON s.id = a.session\nWHERE {}", join(selected),
                             attempts_table(type.name), finished_trial);
    return view;
}

ViewSpec frames_view(const Names& columns) {
    return {
        "frames", columns,
        fmt::format("SELECT {}\nFROM steps JOIN step_frames USING (session, step)\nWHERE {} AND flip_ns IS NOT NULL",
                    sql_names(columns), finished_trial)};
}

// A row for each fit, with three columns for each parameter.
ViewSpec fits_view(const Names& parameters) {
    ViewSpec view{"fits",
                  {"session", "participant", "task", "model", "version", "trials", "free_parameters", "log_likelihood",
                   "distance", "note", "undetermined"}};
    Names selected;
    for (const std::string& name : view.columns) selected.push_back((name == "participant" ? "s." : "f.") + name);
    for (const std::string& parameter : parameters) {
        for (const auto& [ending, source] : {std::pair{"", "value"}, {"_lower", "lower"}, {"_upper", "upper"}}) {
            view.columns.push_back(parameter + ending);
            selected.push_back(fmt::format("max(CASE e.parameter WHEN '{}' THEN e.{} END)", parameter, source));
        }
    }
    view.query = fmt::format(
        "SELECT {}\nFROM model_fits f JOIN sessions s ON s.id = f.session\n"
        "LEFT JOIN fit_estimates e ON (e.session, e.task, e.model) = (f.session, f.task, f.model)\n"
        "GROUP BY f.session, f.task, f.model",
        join(selected));
    return view;
}

}  // namespace

std::string column_definition(const ColumnSpec& column) {
    constexpr std::array sql_types{"INTEGER", "REAL", "TEXT", "BLOB"};
    return sql_name(column.name) + ' ' + sql_types.at(static_cast<std::size_t>(column.type));
}

std::string attempts_table(std::string_view type) { return fmt::format("{}_attempts", type); }

std::string TableSpec::definition() const {
    Names lines;
    for (const ColumnSpec& column : columns) lines.push_back(column_definition(column) + (not_null ? " NOT NULL" : ""));
    lines.push_back(constraints);
    return fmt::format("CREATE TABLE {} (\n    {}\n){}", name, join(lines, ",\n    "),
                       has_rowid ? "" : " WITHOUT ROWID");
}

std::string ViewSpec::definition() const {
    return fmt::format("CREATE VIEW {} ({}) AS\n{}", name, sql_names(columns), query);
}

std::vector<TableSpec> Schema::tables() const {
    TableSpec frames = session_table<FrameRecord>();
    frames.columns = frames.columns + frame_measures(types);
    std::vector<TableSpec> all{
        {"designs", {{"id"}, {"toml"}}, "PRIMARY KEY (id)", true},
        {"design_files", {{"digest"}, {.name = "bytes", .type = Type::bytes}}, "PRIMARY KEY (digest)", true},
        {"withdrawn", {{"digest"}}, "PRIMARY KEY (digest)"},
        sessions_table(),
        session_table<Amendment>(Growth::in_any_copy),
        session_table<Sitting>(),
        session_table<TaskVersionRecord>(),
        session_table<StepRecord>(Growth::journals_lengthen),
        std::move(frames),
        session_table<PressRecord>(),
        session_table<TriggerRecord>(),
        session_table<SimulatedParameter>(),
        session_table<FitRecord>(Growth::derived),
        session_table<EstimateRecord>(Growth::derived)};
    for (const TaskType& type : types) {
        TableSpec& attempts = all.emplace_back(session_table<AttemptHeader>(Growth::interrupted_rows_finish));
        attempts.name = attempts_table(type.name);
        attempts.columns = attempts.columns + type.columns;
    }
    return all;
}

Columns Schema::frames_view_columns() const {
    return only(table_columns<AttemptHeader>(), {"session", "task", "trial"}) +
           without(columns_of<FrameRecord>(), {"step"}) + frame_measures(types);
}

std::vector<ViewSpec> Schema::views() const {
    std::vector<ViewSpec> all{frames_view(names_of(frames_view_columns())), fits_view(parameters)};
    for (const TaskType& type : types) {
        if (type.make != nullptr) all.push_back(trials_view(type));
    }
    return all;
}

}  // namespace stakes
