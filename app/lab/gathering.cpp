#include "app/lab/gathering.hpp"

#include <algorithm>

#include "app/lab/covariates.hpp"
#include "app/lab/gaps.hpp"
#include "engine/analysis/overrides.hpp"
#include "engine/core/error.hpp"
#include "engine/store/attempts.hpp"
#include "engine/store/step_records.hpp"
#include "engine/study/writing.hpp"

namespace stakes {
namespace {

// One task's dataset in the making. Versions of a condition whose settings differ become conditions of their own.
class Gatherer {
public:
    Gatherer(const Experiment& experiment, std::string task, const std::string& family, const Selection& selection,
             const SelectionOptions& options)
        : options_(&options), data_{&experiment, std::move(task)} {
        const TaskType& type = experiment.type;
        std::vector<const Task*> designs;
        for (const auto& [id, study] : selection.designs) {
            for (const Cell& cell : study.cells()) {
                if (cell.task->family != family || cell.task->type != type.name) continue;
                designs.push_back(cell.design.get());
                add_missing(planned_, {cell.name()});
            }
        }
        Names columns = filled_by_any(
            designs, options.every_column ? names_of(numbering_columns() + type.columns) : type.analysed_columns());
        // Even a task with no column to analyse has its trials counted.
        if (columns.empty()) columns = names_of(numbering_columns());
        query_ = trials_query(type.name, columns);
    }

    void add(Store& store, const Session& session, const Study& study, const Play& play, int stimulus_version) {
        const StudyTask& task = study.tasks[play.task];
        const std::size_t first = data_.trials.rows();
        store.database().append(data_.trials, query_, {session.id, task.name});
        if (data_.trials.rows() == first) return;
        const Condition& condition = study.condition(session.condition);
        const std::string cell = study.cell(session.group, condition, play.task).name();
        add_missing(planned_, {cell});
        Version& version = versions_[{session.design, cell}];
        if (!version.design) {
            const Task& recorded = *condition.tasks[play.task];
            Names overrides = options_->overrides;
            std::erase_if(overrides, [&](const std::string& override) { return !has_setting(recorded, override); });
            const std::shared_ptr<Task> design = with_overrides(recorded, overrides, "--set");
            version = {design, task_fingerprint(study, *design)};
        }
        std::string& first_use = first_uses_[cell].emplace(version.print, session.started_at).first->second;
        first_use = std::min(first_use, session.started_at);
        played_.emplace_back(cell, version.print);
        data_.people.push_back({session.participant, session.visit, 0, session.id, first, data_.trials.rows() - first,
                                version.design, seed_of_deal(study.task_seed(task), play.deal), -1, task.name,
                                stimulus_version});
    }

    void finish(Selection& selection) {
        std::map<std::pair<std::string, std::string>, int> places;  // by condition and print
        for (const std::string& condition : planned_) {
            // By the clock, so that the numbers do not depend on the order in which booths were merged.
            std::set<std::pair<std::string, std::string>> in_order;
            for (const auto& [print, first_use] : first_uses_[condition]) in_order.emplace(first_use, print);
            const std::size_t count = in_order.size();
            if (count == 0) data_.conditions.push_back({condition});
            for (int number = 1; const auto& [first_use, print] : in_order) {
                places[{condition, print}] = static_cast<int>(data_.conditions.size());
                data_.conditions.push_back({condition, count > 1 ? number++ : 0});
            }
            if (count > 1)
                selection.notes.push_back(fmt::format(
                    "{} ran with {} different designs in condition {}. They are kept apart, and numbered by first use.",
                    data_.task, count, condition));
        }
        for (std::size_t at = 0; at < played_.size(); ++at) data_.people[at].condition = places[played_[at]];
        if (data_.people.empty()) return;
        data_.experiment->reporting->complete(data_);
        selection.datasets.push_back(std::move(data_));
    }

private:
    struct Version {
        std::shared_ptr<const Task> design;
        std::string print;
    };

    const SelectionOptions* options_;
    Dataset data_;
    std::string query_;
    Names planned_;
    std::map<std::pair<std::string, std::string>, Version> versions_;       // by design and condition
    std::map<std::string, std::map<std::string, std::string>> first_uses_;  // by condition and print
    std::vector<std::pair<std::string, std::string>> played_;               // by person: the condition and the print
};

// By session and type of task, the earliest.
std::map<std::pair<std::int64_t, std::string>, int> stimulus_versions(Store& store) {
    std::map<std::pair<std::int64_t, std::string>, int> versions;
    store.database().each_row("SELECT session, type, min(stimulus_version) FROM task_versions GROUP BY session, type",
                              {}, [&](std::span<const Value> row) {
                                  versions[{row[0].whole(), row[1].text()}] = row[2].integer();
                              });
    return versions;
}

}  // namespace

void gather_datasets(const Lab& lab, Store& store, const SelectionOptions& options, Selection& selection) {
    std::vector<Gatherer> gatherers;
    Names keys;
    Names tasks;
    for (const Session& session : selection.sessions) {
        if (!selection.left_out.contains(session.id) && !selection.designs.contains(session.design))
            selection.designs.emplace(session.design, lab.stored_design(store, session.design));
    }
    auto played_versions = stimulus_versions(store);
    for (const Session& session : selection.sessions) {
        if (selection.left_out.contains(session.id)) continue;
        const Study& study = selection.designs.at(session.design);
        std::vector<Play> plays = plays_of(study, session.assignment());
        std::ranges::sort(plays, {}, &Play::task);
        for (const Play& play : plays) {
            const StudyTask& task = study.tasks[play.task];
            const std::string key = task.family + ' ' + task.type;
            if (index_of(keys, key) < 0) {
                keys.push_back(key);
                // A name that once stood for another type of task must not share its files.
                gatherers.emplace_back(lab.experiment(task.type),
                                       index_of(tasks, task.family) < 0 ? task.family : task.family + '-' + task.type,
                                       task.family, selection, options);
                tasks.push_back(task.family);
            }
            if (options.task.empty() || options.task == task.family)
                gatherers[index_of(keys, key)].add(store, session, study, play,
                                                   played_versions[{session.id, task.type}]);
        }
    }
    if (!options.task.empty() && !tasks.empty() && index_of(tasks, options.task) < 0)
        refuse("these sessions have no task {}. {}", options.task, suggest(options.task, tasks));
    // A release that adds a setting stores the same design under another name.
    std::set<std::string> versions;
    for (const auto& [id, study] : selection.designs)
        versions.insert(selection.designs.size() > 1 ? to_toml(study, Comments::without) : "");
    if (versions.size() > 1)
        selection.notes.push_back(fmt::format(
            "These sessions ran with {} versions of study.toml; `stakes export` writes each one.", versions.size()));
    for (Gatherer& gatherer : gatherers) gatherer.finish(selection);
    mark_long_gaps(store, selection);
    add_study_covariates(store, selection);
    for (const std::string& override : options.overrides) {
        const auto has_it = [&](const Dataset& data) { return has_setting(*data.people[0].design, override); };
        if (!selection.datasets.empty() && std::ranges::none_of(selection.datasets, has_it))
            with_overrides(*selection.datasets[0].people[0].design, {override}, "--set");
        if (!override.starts_with("fit."))
            refuse("--set {}: a study's sessions record their design, so only settings under fit can be changed",
                   override);
    }
}

}  // namespace stakes
