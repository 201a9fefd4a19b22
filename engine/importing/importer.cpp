#include "engine/importing/importer.hpp"

#include <algorithm>

#include "engine/analysis/overrides.hpp"
#include "engine/importing/assigning.hpp"
#include "engine/importing/collecting.hpp"
#include "engine/importing/editing.hpp"
#include "engine/importing/interpreting.hpp"
#include "engine/importing/people_table.hpp"
#include "engine/importing/persons.hpp"
#include "engine/importing/response_times.hpp"
#include "engine/importing/summary.hpp"

namespace stakes {
namespace {

constexpr std::size_t most_conditions = 200;

// Exports of format 1 had no column for the visit, and wrote a later one's number at the end of the ID.
void read_format_1_visit(Person& person) {
    const std::string& id = person.participant;
    const std::size_t digits = id.find_last_of(' ') + 1;
    const int visit = Value(to_number(id.substr(digits, id.size() - digits - 1)).value_or(0)).integer();
    const std::string ending = participant_label("", visit);
    if (ending.empty() || !id.ends_with(ending)) return;
    person.participant.resize(id.size() - ending.size());
    person.visit = visit;
}

Names overrides_for(const Experiment& experiment, const Reading& reading, bool among_others) {
    const std::unique_ptr<Task> usual = experiment.type.make();
    Names own = reading.task_overrides();
    std::erase_if(own, [&](const std::string& override) { return among_others && !has_setting(*usual, override); });
    const Names settable = experiment.importing->refit_settings();
    for (const std::string& override : own) {
        const std::string name(trim(override.substr(0, override.find_first_of(".="))));
        if (has_setting(*usual, override) && index_of(settable, name) < 0)
            refuse("--set {}: no fit of a file depends on that. These do: {}.", override, join(settable));
    }
    return own;
}

class Importer {
public:
    // As far as the table of people, which may bring columns that flags name.
    Importer(Source& source, Names overrides)
        : import_{.data = {.experiment = source.experiment, .task = source.experiment->type.name, .imported = true},
                  .source = &source,
                  .overrides = std::move(overrides)} {
        if (source.rows() == 0) refuse("{}: there are no rows under the header", source.files[0].name);
        for (FileColumn& column : source.columns) recode(column, *source.reading);
        assign_identity(source);
        if (!source.reading->people.empty()) listed_.emplace(source);
    }

    Imported run() {
        Source& source = *import_.source;
        assign_other_roles(source);
        choose_response_times(source);
        const std::size_t filtered = keep_wanted_rows(source);
        empty_excluded_rows(source);
        doubt_marked_rows(source);
        interpret_roles(source);
        import_.rows.reserve(source.rows());
        for (const std::vector<PersonRows>& parts : rows_by_person(source)) {
            for (const PersonRows& part : parts) add_person(part);
        }
        fill_table();
        settle_response_times(import_);
        source.experiment->importing->adopt(import_);
        Names notes = summary_of(import_, filtered);
        return {std::move(import_.data), std::move(notes), source.remarks};
    }

private:
    std::shared_ptr<const Task> design_at(std::size_t row) {
        const Source& source = *import_.source;
        const std::string settings = source.cells("settings")[row].text();
        std::shared_ptr<const Task>& design = designs_[settings];
        if (!design) {
            design =
                with_overrides(*source.experiment->type.make(), split(settings, ';'), source.place(row) + ": settings");
            design = with_overrides(*design, import_.overrides, "--set");
        }
        return design;
    }

    void add_person(const PersonRows& part) {
        const Source& source = *import_.source;
        const std::size_t row = part.rows[0];
        Person person{.participant = source.cells("participant")[row].text(),
                      .visit = part.visit,
                      .condition = import_.data.condition_named(part.condition),
                      .first = import_.rows.size(),
                      .count = part.rows.size(),
                      .design = design_at(row)};
        if (listed_) person.listed = listed_->row_of(person.participant);
        if (!source.cells("session_kind")[row].empty() && !source.reading->names("participant")) {
            const Value& typed_id = source.cells("typed_id")[row];
            if (typed_id.empty()) read_format_1_visit(person);
            if (!typed_id.empty()) person.participant = typed_id.text();
        }
        import_.data.people.push_back(std::move(person));
        if (import_.data.conditions.size() > most_conditions)
            doubt({{"If the column names no conditions", {column_flag("condition", "")}}},
                  "{}: there are more than {} conditions.", source.place(row), most_conditions);
        import_.rows.insert(import_.rows.end(), part.rows.begin(), part.rows.end());
    }

    void fill_table() {
        const Source& source = *import_.source;
        Dataset& data = import_.data;
        for (const Role& role : source.roles) {
            const Cells& cells = source.cells(role.name);
            if (!cells || describes_person(role.name)) continue;
            data.trials.columns.push_back(cells.column->translated(cells.by_level, import_.rows));
            data.trials.columns.back().name = role.name;
        }
        data.all_columns = names_of(source.columns);
        if (listed_) data.covariates = listed_->covariates();
    }

    Import import_;
    std::optional<PeopleTable> listed_;
    std::map<std::string, std::shared_ptr<const Task>> designs_;  // by their settings
};

}  // namespace

std::vector<Imported> import_trials(std::span<const Path> files, Experiments experiments, const Reading& reading) {
    const Reading spelt_out = with_lists_spelt_out(reading, all_roles(experiments));
    std::deque<Source> sources = collect_rows(files, experiments, spelt_out);
    std::vector<Importer> importers;
    for (Source& source : sources)
        importers.emplace_back(source, overrides_for(*source.experiment, reading, sources.size() > 1));
    check_flagged_columns(sources, reading);
    std::vector<Imported> imports;
    for (Importer& importer : importers) imports.push_back(importer.run());
    return imports;
}

}  // namespace stakes
