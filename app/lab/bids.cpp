#include <glib.h>

#include <algorithm>
#include <set>

#include "app/lab/exporting.hpp"
#include "engine/core/error.hpp"
#include "engine/store/step_records.hpp"
#include "engine/table/json.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

// BIDS labels are letters and digits, so different names can collide.
class Labels {
public:
    const std::string& of(const std::string& name) {
        const auto [entry, fresh] = labels_.try_emplace(name);
        if (!fresh) return entry->second;
        std::string stem = name;
        std::erase_if(stem, [](char letter) { return !g_ascii_isalnum(letter); });
        entry->second = stem;
        for (int suffix = 2; entry->second.empty() || !taken_.insert(fold(entry->second)).second; ++suffix)
            entry->second = fmt::format("{}x{}", stem, suffix);
        return entry->second;
    }

private:
    std::map<std::string, std::string> labels_;
    std::set<std::string> taken_;
};

std::string sidecar(const Columns& columns) {
    JsonFields fields;
    for (const ColumnSpec& column : columns) {
        fields.emplace_back(fmt::format("/{}/Description", column.name), column.help);
        if (!column.unit.empty()) fields.emplace_back(fmt::format("/{}/Units", column.name), column.unit);
    }
    return to_json(fields, JsonLayout::indented);
}

// After BIDS's own.
Columns event_columns(const TaskType& type) { return only(columns_of<AttemptHeader>(), {"trial"}) + type.columns; }

// Where each run begins: at a sitting, whose clock may have restarted, or at the scanner's key, which is then time 0.
std::map<int, Value> run_starts(Store& store, const Session& session, const Study& study) {
    const Table found = store.database().query(
        "SELECT first_step, NULL AS zero_ns FROM sittings WHERE session = ?1 UNION ALL SELECT step, time_ns FROM "
        "key_presses JOIN "
        "steps USING (session, step) "
        "WHERE session = ?1 AND key = ?2 AND accepted AND phase = 'page'",
        {session.id, study.equipment.scanner_key});
    std::map<int, Value> starts{{0, {}}};
    for (std::size_t row = 0; row < found.rows(); ++row)
        starts[found["first_step"].value(row).integer()] = found["zero_ns"].value(row);
    return starts;
}

std::vector<Table> event_tables(const Dataset& data, const Person& person, std::map<int, Value> starts) {
    const TaskType& type = data.experiment->type;
    Names columns{"onset", "duration", "response_time"};
    std::vector<const Column*> recorded;
    for (const ColumnSpec& column : event_columns(type))
        recorded.push_back(&data.trials[columns.emplace_back(column.name)]);
    const auto cell = [&](Use use, std::size_t row) {
        const Column* column = data.trials.find(type.column_for(use));
        return column == nullptr ? Value() : column->value(row);
    };
    const Column& steps = data.trials["step"];
    std::vector<Table> runs;
    const Value* last_zero = nullptr;
    for (std::size_t row = person.first; row < person.first + person.count; ++row) {
        Value& zero = std::prev(starts.upper_bound(steps.value(row).integer()))->second;
        if (std::exchange(last_zero, &zero) != &zero) runs.emplace_back(columns);
        const Value onset = cell(Use::onset_ns, row);
        if (zero.empty()) zero = onset;
        const double onset_s = onset.empty() ? missing : to_ms(onset.whole() - zero.whole()) / 1000;
        const double response_s = cell(Use::response_ms, row).number() / 1000;
        const double duration_s =
            std::isnan(response_s) ? cell(Use::last_frame, row).number() / frames_per_second : response_s;
        Row cells{onset_s, duration_s, response_s};
        for (const Column* column : recorded) cells.push_back(column->value(row));
        runs.back().add(cells);
    }
    return runs;
}

}  // namespace

void write_bids(Store& store, const Selection& selection, const Path& out, const Work& work) {
    if (std::filesystem::exists(out) && !std::filesystem::is_empty(out)) {
        refuse(
            "{} is not empty. A BIDS export needs a new folder, or the files of people since withdrawn would stay in "
            "it.",
            out.string());
    }
    const std::string title =
        selection.designs.begin()->second.title + (selection.stamp().empty() ? "" : " (" + selection.stamp() + ")");
    write_file(out / "dataset_description.json", to_json({{"/Name", title.empty() ? "Untitled study" : title},
                                                          {"/BIDSVersion", "1.8.0"},
                                                          {"/DatasetType", "raw"},
                                                          {"/GeneratedBy/0/Name", "Stakes"},
                                                          {"/GeneratedBy/0/Version", STAKES_VERSION}},
                                                         JsonLayout::indented));
    write_file(out / "README",
               fmt::format("{}\n\nBehavioural data exported by Stakes.{}\n\nA run is one unbroken "
                           "stretch of a task. Its onsets count from the scanner's key if the "
                           "study waited for one, and otherwise from its first trial. A trial "
                           "lasts until its response, or else until its last frame. The designs are in code/.\n",
                           title, selection.left_out_counts()));
    for (const auto& [id, study] : selection.designs) {
        if (is_plain_name(id)) write_file(out / "code" / ("design-" + id + ".toml"), store.design(id));
    }
    const bool visits = std::ranges::any_of(selection.sessions, [&](const Session& session) {
        return session.visit > 1 && !selection.left_out.contains(session.id);
    });
    Labels subjects;
    Labels tasks;
    Table participants({"participant_id", "original_id", "condition"});
    std::set<std::string> listed;
    std::vector<std::pair<Path, std::function<std::vector<Table>()>>> files;
    for (const Dataset& data : selection.datasets) {
        write_file(out / fmt::format("task-{}_events.json", tasks.of(data.task)),
                   sidecar(event_columns(data.experiment->type)));
        for (const Person& person : data.people) {
            const Session& session = selection.session(person.session);
            const std::string subject = "sub-" + subjects.of(session.participant);
            const std::string visit = fmt::format("ses-{}", session.visit);
            if (listed.insert(subject).second)
                participants.add({subject, session.participant, data.condition_label(person.condition)});
            files.emplace_back(
                (visits ? out / subject / visit : out / subject) / "beh" /
                    fmt::format("{}{}_task-{}", subject, visits ? "_" + visit : "", tasks.of(data.task)),
                [&data, &person, starts = run_starts(store, session, selection.designs.at(session.design))] {
                    return event_tables(data, person, starts);
                });
        }
    }
    write_file(out / "participants.tsv", to_tsv(participants));
    write_file(out / "participants.json",
               sidecar({{"original_id", "The ID as typed"}, {"condition", "The between-participant condition"}}));
    parallel_for(work, "Writing events", files.size(), [&](std::size_t at) {
        const std::vector<Table> runs = files[at].second();
        for (std::size_t run = 0; run < runs.size(); ++run)
            write_file(fmt::format("{}{}_events.tsv", files[at].first.string(),
                                   runs.size() > 1 ? fmt::format("_run-{}", run + 1) : ""),
                       to_tsv(runs[run]));
    });
}

}  // namespace stakes
