#include "app/lab/exporting.hpp"

#include <algorithm>

#include "engine/analysis/overrides.hpp"
#include "engine/core/error.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

const std::vector<ColumnSpec>& person_columns() {
    static const std::vector<ColumnSpec> columns{
        {"participant", Type::text, "The ID as typed; a repeat visit adds its number"},
        {"condition", Type::text, "The between-participant condition; a changed design adds its number"},
        {"session", Type::integer, "The session's number in sessions.csv"},
        {"session_kind", Type::text, "real, pilot or simulated"},
        {"settings", Type::text, "The settings that fits depend on, where they are not the defaults"},
    };
    return columns;
}

Table trial_table(const Selection& selection, Dataset& data) {
    Table table(names_of(person_columns()));
    std::map<const Task*, std::string> settings;
    for (const Person& person : data.people) {
        const auto [own, fresh] = settings.try_emplace(person.design.get());
        if (fresh) own->second = refit_overrides(*data.experiment, *person.design);
        const Row row{person.id, data.conditions[person.condition], person.session, selection.kind, own->second};
        for (std::size_t left = person.count; left > 0; --left) table.add(row);
    }
    std::ranges::move(data.trials.columns, std::back_inserter(table.columns));
    return table;
}

Table codebook(const Selection& selection) {
    Table table({"file", "column", "type", "unit", "meaning"});
    const auto add = [&](const std::string& file, const ColumnSpec& column) {
        table.add({file, column.name,
                   column.type == Type::text   ? "text"
                   : column.type == Type::real ? "number"
                                               : "whole number",
                   column.unit, column.help});
    };
    for (const Dataset& data : selection.datasets) {
        const std::string file = data.task + "_trials.csv";
        for (const ColumnSpec& column : person_columns()) add(file, column);
        add(file, {"step", Type::integer, "Counts the session's pages and attempts; joins the other files"});
        add(file, {"trial", Type::integer, "Counts the task's finished main trials from 1"});
        for (const ColumnSpec& column : data.experiment->type().columns) add(file, column);
    }
    for (const std::string& line : split(asset("codebook.txt"), '\n')) {
        if (const Names cells = split(line, '|'); cells.size() == 5) table.add({cells.begin(), cells.end()});
    }
    return table;
}

// Every session of the kind is here: someone who stopped, or was excluded, is still owed their pay.
Table payments(const Selection& selection) {
    Table table({"participant", "visit", "started_at", "booth", "status", "trials", "pay"});
    for (const Session& session : selection.sessions)
        table.add({session.participant, session.visit, session.started_at, session.booth, session.status,
                   session.trials, session.pay});
    return table;
}

void write_csv(Store& store, Selection& selection, const Path& out, const Work& work) {
    write_file(out / "codebook.csv", to_csv(codebook(selection)));
    write_file(out / "payments.csv", to_csv(payments(selection)));
    parallel_for(work, "Writing trials", selection.datasets.size(), [&](std::size_t at) {
        Dataset& data = selection.datasets[at];
        write_file(out / (data.task + "_trials.csv"), to_csv(trial_table(selection, data)));
    });
    Table sessions = store.database().query(
        "SELECT id AS session, uuid, participant, visit, condition, kind, status, booth, design, place, started_at, "
        "saved_at, trials, "
        "excluded, notes FROM sessions WHERE kind = ? ORDER BY id",
        {selection.kind});
    Column& included = sessions.columns.emplace_back("included");
    for (const Session& session : selection.sessions) included.add(!selection.left_out.contains(session.id));
    write_file(out / "sessions.csv", to_csv(sessions));
    for (const auto& [file, sql] :
         {std::pair{"sittings", "SELECT * FROM sittings WHERE session = ?"},
          {"answers",
           "SELECT session, task, phase, question, answer, correct, participant FROM form_attempts JOIN sessions ON id "
           "= session WHERE session = ? AND outcome = "
           "'finished'"},
          {"frames", "SELECT * FROM frames WHERE session = ?"},
          {"key_presses", "SELECT session, step, key, time_ns, accepted FROM key_presses WHERE session = ?"},
          {"triggers", "SELECT session, step, event, code, event_ns, sent_ns FROM triggers WHERE session = ?"},
          {"simulated_parameters", "SELECT * FROM simulated_parameters WHERE session = ?"}}) {
        Table table;
        store.reading([&, sql = sql] {
            for (const Session& session : selection.sessions)
                store.database().append(table, sql, {selection.left_out.contains(session.id) ? 0 : session.id});
        });
        // An earlier export's file must not outlive its rows.
        if (const Path path = out / (std::string(file) + ".csv"); table.rows() > 0 || std::filesystem::exists(path))
            write_file(path, to_csv(table));
    }
    for (const auto& [id, study] : selection.designs) {
        if (is_plain_name(id)) write_file(out / ("design-" + id + ".toml"), store.design(id));
    }
}

}  // namespace

Names export_study(const Lab& lab, const Path& folder, const std::string& format, const Path& out,
                   SelectionOptions options, const Work& work) {
    Store store = lab.open(folder, Store::Access::read);
    options.every_column = true;
    if (format == "payments") options.include = {"stopped", "excluded", "repeats"};
    Selection selection = select_sessions(lab, store, options);
    if (format == "payments") {
        write_file(out / "payments.csv", to_csv(payments(selection)));
    } else if (selection.datasets.empty()) {
        refuse("there are no finished trials to export. {}", join(selection.notes, " "));
    } else if (format == "csv") {
        write_csv(store, selection, out, work);
    } else if (format == "bids") {
        write_bids(store, selection, out, work);
    } else {
        bool any = false;
        for (const Dataset& data : selection.datasets) {
            const Table table = data.experiment->for_hbayesdm(data);
            if (table.rows() > 0) write_file(out / (data.task + "_hbayesdm.txt"), to_tsv(table));
            any = any || table.rows() > 0;
        }
        if (!any) refuse("hBayesDM has no model of this study's tasks");
    }
    return selection.notes;
}

}  // namespace stakes
