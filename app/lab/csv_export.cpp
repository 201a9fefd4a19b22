#include "app/lab/exporting.hpp"
#include "engine/analysis/overrides.hpp"
#include "engine/session/forms.hpp"
#include "engine/store/fits.hpp"
#include "engine/store/sittings.hpp"
#include "engine/store/step_records.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

// What stands before each of a person's trials.
struct PersonRecord {
    std::string participant;
    std::string condition;
    std::int64_t session = 0;
    std::string session_kind;
    std::string settings;

    void describe(RecordVisitor& visitor) {
        visitor.column({"participant", "The ID as typed; a repeat visit adds its number"}, participant);
        visitor.column({"condition", "The between-participant condition; a changed design adds its number"}, condition);
        visitor.column(session_column, session);
        visitor.column({"session_kind", "real, pilot or simulated"}, session_kind);
        visitor.column({"settings", "The settings that fits depend on, where they are not the defaults"}, settings);
    }
};

// What stands after them: the parts of the two labels.
struct IdentityRecord {
    std::string typed_id;
    int visit = 1;
    std::optional<int> design_version;

    void describe(RecordVisitor& visitor) {
        visitor.column({"typed_id", "The ID as typed, which is the same on every visit"}, typed_id);
        visitor.column({"visit", "1 for a first session"}, visit);
        visitor.column({"design_version", "Of a condition that ran with several designs, in order of first use"},
                       design_version);
    }
};

template <class Record>
void add_rows(Table& table, Record record, std::size_t count) {
    Row row;
    append_cells(row, std::move(record));
    for (; count > 0; --count) table.add(row);
}

// A file of rows that belong to sessions.
struct SessionFile {
    std::string name;
    Columns columns;
    std::string_view source;  // in SQL
    std::string_view condition = "TRUE";
};

template <class Record>
SessionFile file_of(const Names& left_out = {}) {
    return {std::string(Record::table) + ".csv", without(table_columns<Record>(), left_out), Record::table};
}

std::vector<SessionFile> session_files(const Schema& schema) {
    const Columns answers = only(table_columns<AttemptHeader>(), {"session", "task", "phase"}) + form_type().columns +
                            only(columns_of<Session>(), {"participant"});
    return {file_of<Sitting>(),
            file_of<TaskVersionRecord>(),
            {"answers.csv", answers, "form_attempts JOIN sessions ON id = session", "outcome = 'finished'"},
            {"frames.csv", schema.frames_view_columns(), "frames"},
            file_of<PressRecord>({"press"}),
            file_of<TriggerRecord>({"number"}),
            file_of<SimulatedParameter>()};
}

Columns payment_columns() {
    return only(columns_of<Session>(), {"participant", "visit", "started_at", "booth", "status", "trials", "pay"});
}

// Every session of the kind, those left out too.
Table sessions_table(const Selection& selection, const Columns& columns) {
    const Names declared = names_of(columns_of<Session>());
    Table table(names_of(columns));
    for (const Session& session : selection.sessions) {
        Row cells;
        append_cells(cells, session);
        for (Column& column : table.columns) column.add(cells.at(index_of(declared, column.name)));
    }
    return table;
}

class CsvExport {
public:
    CsvExport(Store& store, Selection& selection, Path out)
        : store_(&store), selection_(&selection), out_(std::move(out)) {}

    void write(const Work& work) {
        std::vector<Dataset>& datasets = selection_->datasets;
        parallel_for(work, "Writing trials", datasets.size(), [&](std::size_t at) {
            write_file(out_ / trials_file(datasets[at]), to_csv(trial_table(datasets[at])));
        });
        for (const Dataset& data : datasets)
            explain(trials_file(data), columns_of<PersonRecord>() + numbering_columns() +
                                           data.experiment->type.columns + columns_of<IdentityRecord>());
        write_sessions();
        write_payments(*selection_, out_);
        explain("payments.csv", payment_columns());
        for (const SessionFile& file : session_files(store_->schema())) write_rows(file);
        for (const auto& [id, study] : selection_->designs) {
            if (is_plain_name(id)) write_file(out_ / ("design-" + id + ".toml"), store_->design(id));
        }
        write_file(out_ / "codebook.csv", to_csv(codebook_));
    }

private:
    static std::string trials_file(const Dataset& data) { return data.task + "_trials.csv"; }

    void explain(const std::string& file, const Columns& columns) {
        constexpr std::array type_names{"whole number", "number", "text", "bytes"};
        for (const ColumnSpec& column : columns)
            codebook_.add(
                {file, column.name, type_names.at(static_cast<std::size_t>(column.type)), column.unit, column.help});
    }

    Table trial_table(Dataset& data) const {
        Table table(names_of(columns_of<PersonRecord>()));
        Table identities(names_of(columns_of<IdentityRecord>()));
        std::map<const Task*, std::string> settings;
        for (const Person& person : data.people) {
            const auto [own, fresh] = settings.try_emplace(person.design.get());
            if (fresh) own->second = refit_overrides(*data.experiment, *person.design);
            const ConditionVersion& condition = data.conditions[person.condition];
            add_rows(table,
                     PersonRecord{person.label(), condition.label(), person.session, selection_->kind, own->second},
                     person.count);
            IdentityRecord identity{person.participant, person.visit};
            if (condition.design_version > 0) identity.design_version = condition.design_version;
            add_rows(identities, identity, person.count);
        }
        for (Table* part : {&data.trials, &identities})
            std::ranges::move(part->columns, std::back_inserter(table.columns));
        return table;
    }

    void write_sessions() {
        const Columns own = without(columns_of<Session>(), {"id", "seed", "pay"});
        Table table = sessions_table(*selection_, only(columns_of<Session>(), {"id"}) + own);
        table.columns[0].name = session_column.name;
        const ColumnSpec included{
            .name = "included", .help = "1 if the other files hold its data", .type = Type::integer};
        Column& flags = table.columns.emplace_back(std::string(included.name));
        for (const Session& session : selection_->sessions) flags.add(!selection_->left_out.contains(session.id));
        write_file(out_ / "sessions.csv", to_csv(table));
        explain("sessions.csv", Columns{session_column} + own + Columns{included});
    }

    void write_rows(const SessionFile& file) {
        Table table(names_of(file.columns));
        const std::string sql = fmt::format("SELECT {} FROM {} WHERE session = ? AND {}",
                                            sql_names(names_of(file.columns)), file.source, file.condition);
        store_->reading([&] {
            for (const Session& session : selection_->sessions) {
                if (!selection_->left_out.contains(session.id)) store_->database().append(table, sql, {session.id});
            }
        });
        // An earlier export's file must not outlive its rows.
        if (table.rows() > 0 || std::filesystem::exists(out_ / file.name)) write_file(out_ / file.name, to_csv(table));
        explain(file.name, file.columns);
    }

    Store* store_;
    Selection* selection_;
    Path out_;
    Table codebook_{{"file", "column", "type", "unit", "meaning"}};
};

}  // namespace

void write_csv(Store& store, Selection& selection, const Path& out, const Work& work) {
    CsvExport(store, selection, out).write(work);
}

// Someone who stopped, or was excluded, is still owed their pay.
void write_payments(const Selection& selection, const Path& out) {
    write_file(out / "payments.csv", to_csv(sessions_table(selection, payment_columns())));
}

}  // namespace stakes
