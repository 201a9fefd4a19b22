#include "app/lab/answers.hpp"
#include "app/lab/covariates.hpp"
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
        visitor.column({"condition", "The group, condition and levels, joined by _; a changed design adds its number"},
                       condition);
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
    const Columns answers = only(table_columns<AttemptHeader>(), {"session", "task", "phase"}) +
                            without(form_type().columns, {"value", "score"}) +
                            only(columns_of<Session>(), {"participant"});
    return {file_of<Sitting>(),
            file_of<TaskVersionRecord>(),
            {"answers.csv", answers, "form_attempts JOIN sessions ON id = session",
             "outcome = 'finished' AND phase != 'questionnaire'"},
            {"frames.csv", schema.frames_view_columns(), "frames"},
            file_of<PressRecord>({"press"}),
            file_of<TriggerRecord>({"number"}),
            file_of<SimulatedParameter>()};
}

Table table_of(std::span<const Session> sessions, const Columns& columns) {
    const Names declared = names_of(columns_of<Session>());
    Table table(names_of(columns));
    for (const Session& session : sessions) {
        Row cells;
        append_cells(cells, session);
        for (Column& column : table.columns) column.add(cells.at(index_of(declared, column.name)));
    }
    return table;
}

constexpr ColumnSpec whole_column(std::string_view name, std::string_view help) {
    return {.name = name, .help = help, .type = Type::integer};
}

class CsvExport {
public:
    CsvExport(Store& store, Selection& selection, bool with_private)
        : store_(&store), selection_(&selection), with_private_(with_private) {}

    OutputFiles make(const Work& work) {
        std::vector<Dataset>& datasets = selection_->datasets;
        for (const Dataset& data : datasets) {
            const Columns recorded =
                only(numbering_columns() + data.experiment->type.columns, names_of(data.trials.columns));
            explain(trials_file(data), columns_of<PersonRecord>() + recorded + columns_of<IdentityRecord>() +
                                           covariate_columns(data.covariates));
        }
        files_.resize(datasets.size());
        parallel_for(work, "Preparing trials", datasets.size(), [&](std::size_t at) {
            files_[at] = {trials_file(datasets[at]), to_csv(trial_table(datasets[at]))};
        });
        add_questionnaires();
        add_sessions();
        add_left_out();
        for (const SessionFile& file : session_files(store_->schema())) add_session_rows(file);
        for (const auto& [id, study] : selection_->designs) {
            if (is_plain_name(id)) files_.push_back({"design-" + id + ".toml", store_->design(id)});
        }
        files_.push_back({"codebook.csv", to_csv(codebook_)});
        return std::move(files_);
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
        for (const Column& covariate : data.covariates.columns) table.columns.push_back(data.by_trial(covariate));
        return table;
    }

    void add_questionnaires() {
        const Answers answers = load_answers(*store_, *selection_);
        add("questionnaire_answers.csv", answers_table(*selection_, answers, with_private_), answer_columns());
        const Table scores = scores_table(*selection_, answers);
        Columns columns = covariate_columns(scores);
        std::ranges::copy(only(answer_columns(), {"participant", "session"}), columns.begin());
        add("scores.csv", scores, columns);
    }

    // A booth is named after its host unless it is told otherwise, so only a number for it is shared.
    void number_booths(Table& table, Columns& columns) {
        const Column* names = table.find("booth");
        if (names == nullptr) return;
        const ColumnSpec spec =
            columns.emplace_back(whole_column("booth_number", "Tells the machines apart, within this export"));
        Column numbers{std::string(spec.name)};
        add_missing(booths_, names->levels());
        for (std::size_t row = 0; row < table.rows(); ++row) numbers.add(index_of(booths_, names->text(row)) + 1);
        table.columns.push_back(std::move(numbers));
        if (with_private_) return;
        columns = without(columns, {"booth"});
        std::erase_if(table.columns, [](const Column& column) { return column.name == "booth"; });
    }

    void add(const std::string& name, Table table, Columns columns) {
        number_booths(table, columns);
        files_.push_back({name, to_csv(table), table.rows() == 0});
        explain(name, columns);
    }

    void add_sessions() {
        const auto is_left_out = [&](const Session& session) { return selection_->left_out.contains(session.id); };
        std::vector<Session> sessions = selection_->sessions;
        if (!with_private_) std::erase_if(sessions, is_left_out);
        Columns own = without(columns_of<Session>(), {"id", "seed", "pay", "bids_label"});
        if (!with_private_) own = without(own, {"excluded", "notes"});
        Table table = table_of(sessions, only(columns_of<Session>(), {"id"}) + own);
        table.columns[0].name = session_column.name;
        const Columns flags{whole_column("included", "1 if the other files hold its data"),
                            whole_column("was_excluded", "1 if the experimenter excluded it")};
        Table flagged(names_of(flags));
        for (const Session& session : sessions) flagged.add({!is_left_out(session), !session.excluded.empty()});
        std::ranges::move(flagged.columns, std::back_inserter(table.columns));
        add("sessions.csv", std::move(table), Columns{session_column} + own + flags);
    }

    void add_left_out() {
        const Columns columns{{"reason", "excluded, stopped, repeats (later visits) or declined (consent)"},
                              whole_column("sessions", "How many the trials leave out for it")};
        Table table(names_of(columns));
        for (const LeftOut reason : {LeftOut::excluded, LeftOut::stopped, LeftOut::repeats, LeftOut::declined})
            table.add({name_of(reason), selection_->count_left_out(reason)});
        add("left_out.csv", std::move(table), columns);
    }

    void add_session_rows(const SessionFile& file) {
        Table table(names_of(file.columns));
        const std::string sql = fmt::format("SELECT {} FROM {} WHERE session = ? AND {}",
                                            sql_names(names_of(file.columns)), file.source, file.condition);
        store_->reading([&] {
            for (const Session& session : selection_->sessions) {
                if (!selection_->left_out.contains(session.id)) store_->database().append(table, sql, {session.id});
            }
        });
        add(file.name, std::move(table), file.columns);
    }

    Store* store_;
    Selection* selection_;
    bool with_private_;
    OutputFiles files_;
    Names booths_;
    Table codebook_{{"file", "column", "type", "unit", "meaning"}};
};

}  // namespace

OutputFiles csv_files(Store& store, Selection& selection, bool with_private, const Work& work) {
    return CsvExport(store, selection, with_private).make(work);
}

// Someone who stopped, or was excluded, is still owed their pay.
OutputFile payments_file(const Selection& selection) {
    const Names columns{"participant", "visit", "started_at", "booth", "status", "trials", "pay"};
    return {"payments.csv", to_csv(table_of(selection.sessions, only(columns_of<Session>(), columns)))};
}

}  // namespace stakes
