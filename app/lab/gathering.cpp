#include "app/lab/gathering.hpp"

#include <algorithm>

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
    Gatherer(const Experiment& experiment, std::string task, const SelectionOptions& options)
        : options_(&options), data_{&experiment, std::move(task)} {
        const TaskType& type = experiment.type;
        // Even a task with no column to analyse has its trials counted.
        Names columns = options.every_column ? names_of(numbering_columns() + type.columns) : type.analysed_columns();
        if (columns.empty()) columns = names_of(numbering_columns());
        query_ = trials_query(type.name, columns);
    }

    void add(Store& store, const Session& session, const Study& study, std::size_t index) {
        data_.task_in_design = study.tasks[index].name;
        add_missing(planned_, names_of(study.conditions));
        const std::size_t first = data_.trials.rows();
        store.database().append(data_.trials, query_, {session.id, study.tasks[index].name});
        if (data_.trials.rows() == first) return;
        Version& version = versions_[{session.design, session.condition}];
        if (!version.design) {
            const Task& recorded = *study.condition(session.condition).tasks[index];
            Names overrides = options_->overrides;
            std::erase_if(overrides, [&](const std::string& override) { return !has_setting(recorded, override); });
            const std::shared_ptr<Task> design = with_overrides(recorded, overrides, "--set");
            version = {design, task_fingerprint(study, *design)};
        }
        std::string& first_use =
            first_uses_[session.condition].emplace(version.print, session.started_at).first->second;
        first_use = std::min(first_use, session.started_at);
        played_.emplace_back(session.condition, version.print);
        data_.people.push_back({session.participant, session.visit, 0, session.id, first, data_.trials.rows() - first,
                                version.design, seed_of_deal(study.task_seed(study.tasks[index]), session.deal)});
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
        if (!data_.people.empty()) selection.datasets.push_back(std::move(data_));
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

}  // namespace

void gather_datasets(const Lab& lab, Store& store, const SelectionOptions& options, Selection& selection) {
    std::vector<Gatherer> gatherers;
    Names keys;
    Names tasks;
    for (const Session& session : selection.sessions) {
        if (selection.left_out.contains(session.id)) continue;
        if (!selection.designs.contains(session.design))
            selection.designs.emplace(session.design, lab.stored_design(store, session.design));
        const Study& study = selection.designs.at(session.design);
        for (std::size_t index = 0; index < study.tasks.size(); ++index) {
            const StudyTask& task = study.tasks[index];
            const std::string key = task.name + ' ' + task.type;
            if (index_of(keys, key) < 0) {
                keys.push_back(key);
                // A name that once stood for another type of task must not share its files.
                gatherers.emplace_back(lab.experiment(task.type),
                                       index_of(tasks, task.name) < 0 ? task.name : task.name + '-' + task.type,
                                       options);
                tasks.push_back(task.name);
            }
            if (options.task.empty() || options.task == task.name)
                gatherers[index_of(keys, key)].add(store, session, study, index);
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
