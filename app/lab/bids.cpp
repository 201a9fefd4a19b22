#include <algorithm>
#include <deque>
#include <set>

#include "app/lab/answers.hpp"
#include "app/lab/covariates.hpp"
#include "app/lab/event_tables.hpp"
#include "app/lab/exporting.hpp"
#include "engine/core/error.hpp"
#include "engine/store/bids_labels.hpp"
#include "engine/store/step_records.hpp"
#include "engine/store/withdrawal.hpp"
#include "engine/table/json.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

// Over all the designs' tasks, so that exporting one of them changes no label.
std::map<std::string, std::string> task_labels(const Selection& selection) {
    Names tasks;
    for (const auto& [id, study] : selection.designs) add_missing(tasks, names_of(study.tasks));
    for (const Dataset& data : selection.datasets) add_missing(tasks, {data.task});
    std::map<std::string, std::string> labels;
    std::set<std::string> taken;
    for (const std::string& task : tasks) {
        std::string& label = labels[task] = letters_and_digits(task);
        for (int suffix = 2; !taken.insert(fold(label)).second; ++suffix)
            label = fmt::format("{}x{}", letters_and_digits(task), suffix);
    }
    return labels;
}

// Copies of a study can each have given one label to someone else before they were merged.
void refuse_shared_labels(std::span<const Session> sessions, const std::map<std::int64_t, std::string>& labels) {
    std::map<std::string, const Session*> holders;
    for (const Session& session : sessions) {
        const Session* holder = holders.emplace(fold(labels.at(session.id)), &session).first->second;
        if (holder->participant == session.participant) continue;
        refuse(
            "{} and {} were both given the BIDS label {}. Change one with `stakes sessions STUDY --session {} "
            "--bids-label LABEL`.",
            holder->participant, session.participant, labels.at(session.id), session.id);
    }
}

// Those that their people do not hold yet. Each goes on the person's first session.
std::map<std::int64_t, std::string> labels_to_give(const Selection& selection,
                                                   const std::map<std::int64_t, std::string>& labels) {
    std::set<std::string> fresh;
    for (const Session& session : selection.sessions) {
        if (!selection.left_out.contains(session.id)) fresh.insert(labels.at(session.id));
    }
    for (const Session& session : selection.sessions) fresh.erase(session.bids_label);
    std::map<std::int64_t, std::string> given;
    for (const Session& session : selection.sessions) {
        if (fresh.erase(labels.at(session.id)) > 0) given[session.id] = labels.at(session.id);
    }
    return given;
}

std::string sidecar(const Columns& columns) {
    JsonFields fields;
    for (const ColumnSpec& column : columns) {
        fields.emplace_back(fmt::format("/{}/Description", column.name), column.help);
        if (!column.unit.empty()) fields.emplace_back(fmt::format("/{}/Units", column.name), column.unit);
    }
    return to_json(fields, JsonLayout::indented);
}

// Each play of a task that a factor repeats is a task of its own.
const std::string& bids_task(const Dataset& data, const Person& person) {
    return data.task.starts_with(person.task) ? data.task : person.task;
}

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

// As BIDS keeps what is measured once for each person and visit.
OutputFiles phenotype_files(Store& store, const Selection& selection,
                            const std::map<std::int64_t, std::string>& subjects, bool visits) {
    Table scores = scores_table(selection, load_answers(store, selection));
    if (scores.rows() == 0) return {};
    Column subject("participant_id");
    Column visit("session_id");
    for (std::size_t row = 0; row < scores.rows(); ++row) {
        const Session& session = selection.session(scores["session"].value(row).whole());
        subject.add("sub-" + subjects.at(session.id));
        visit.add(fmt::format("ses-{}", session.visit));
    }
    scores.columns.erase(scores.columns.begin(), scores.columns.begin() + 2);
    const std::string described = sidecar(covariate_columns(scores));
    if (visits) scores.columns.insert(scores.columns.begin(), std::move(visit));
    scores.columns.insert(scores.columns.begin(), std::move(subject));
    return {{"phenotype/scores.tsv", to_tsv(scores)}, {"phenotype/scores.json", described}};
}

OutputFiles description_files(Store& store, const Selection& selection) {
    const std::string title =
        selection.designs.begin()->second.title + (selection.stamp().empty() ? "" : " (" + selection.stamp() + ")");
    OutputFiles files{
        {"dataset_description.json", to_json({{"/Name", title.empty() ? "Untitled study" : title},
                                              {"/BIDSVersion", "1.8.0"},
                                              {"/DatasetType", "raw"},
                                              {"/GeneratedBy/0/Name", "Stakes"},
                                              {"/GeneratedBy/0/Version", STAKES_VERSION}},
                                             JsonLayout::indented)},
        {"README", fmt::format("{}\n\nBehavioural data exported by Stakes.{}\n\nA run is one unbroken "
                               "stretch of a task. Its onsets count from the scanner's key if the "
                               "study waited for one, and otherwise from its first trial. A trial "
                               "lasts until its response, or else until its last frame. Where a design sets a trial's "
                               "events apart in time, each has a row, named by trial_type. The designs are in code/.\n",
                               title, selection.left_out_counts())},
        {"participants.json", sidecar({{"original_id", "The ID as typed"},
                                       {"condition", "The between-participant condition"},
                                       {"group", "As the experimenter recorded it"}})}};
    for (const auto& [id, study] : selection.designs) {
        if (is_plain_name(id)) files.push_back({Path("code") / ("design-" + id + ".toml"), store.design(id)});
    }
    return files;
}

Row participant_row(const std::string& subject, const Selection& selection, const Dataset& data, const Person& person) {
    const Session& session = selection.session(person.session);
    const std::string& arm = selection.designs.at(session.design).condition(session.condition).arm;
    const bool is_only_arm = data.conditions[person.condition].name == arm;
    return {subject, session.participant, is_only_arm ? data.condition_label(person.condition) : arm,
            session.group.empty() ? Value() : session.group};
}

OutputFiles event_files(const Path& stem, const std::vector<Table>& runs) {
    OutputFiles files;
    for (const Table& run : runs) {
        const std::string number = runs.size() > 1 ? fmt::format("_run-{}", files.size() + 1) : "";
        files.push_back({fmt::format("{}{}_events.tsv", stem.string(), number), to_tsv(run)});
    }
    return files;
}

}  // namespace

Output bids_output(Store& store, const Selection& selection, const Recipe& recipe, const Work& work) {
    const std::map<std::int64_t, std::string> subjects = bids_labels(store.sessions(), withdrawn_digests(store));
    refuse_shared_labels(selection.sessions, subjects);
    const std::map<std::string, std::string> tasks = task_labels(selection);
    Output output{recipe, description_files(store, selection), labels_to_give(selection, subjects)};
    const bool visits = std::ranges::any_of(selection.sessions, [&](const Session& session) {
        return session.visit > 1 && !selection.left_out.contains(session.id);
    });
    Table participants({"participant_id", "original_id", "condition", "group"});
    std::set<std::string> listed;
    std::deque<EventTables> tables;
    std::vector<std::function<OutputFiles()>> jobs;
    for (const Dataset& data : selection.datasets) {
        const EventTables& events = tables.emplace_back(data);
        for (const Person& person : data.people) {
            const std::string task = "task-" + tasks.at(bids_task(data, person));
            if (listed.insert(task).second) output.files.push_back({task + "_events.json", sidecar(events.columns())});
            const Session& session = selection.session(person.session);
            const Path subject = "sub-" + subjects.at(session.id);
            const std::string visit = fmt::format("ses-{}", session.visit);
            if (listed.insert(subject.string()).second)
                participants.add(participant_row(subject.string(), selection, data, person));
            const Path stem = (visits ? subject / visit : subject) / "beh" /
                              fmt::format("{}{}_{}", subject.string(), visits ? "_" + visit : "", task);
            jobs.emplace_back(
                [&events, &person, stem, starts = run_starts(store, session, selection.designs.at(session.design))] {
                    return event_files(stem, events.runs_of(person, starts));
                });
        }
    }
    if (participants["group"].levels().empty()) participants.columns.pop_back();
    output.files.push_back({"participants.tsv", to_tsv(participants)});
    std::ranges::move(phenotype_files(store, selection, subjects, visits), std::back_inserter(output.files));
    std::vector<OutputFiles> events(jobs.size());
    parallel_for(work, "Preparing events", jobs.size(), [&](std::size_t at) { events[at] = jobs[at](); });
    for (OutputFiles& own : events) std::ranges::move(own, std::back_inserter(output.files));
    return output;
}

}  // namespace stakes
